"""A user's Python bot in processes of its own, with a stand-in at the table that asks them.

A new interpreter, the bot's host, imports its file and never sees a card. Each entry plays in a
fork of the host. It gets an interpreter of its own if processes are spawned, or if the bot has
threads, open files or children. Nothing that comes back is unpickled, or played unchecked.
"""
