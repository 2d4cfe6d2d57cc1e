"""Guests: bots that were written for another framework, and are told what its engine would tell.

Stored runs play again from these messages, so they are part of the version of play.
"""
