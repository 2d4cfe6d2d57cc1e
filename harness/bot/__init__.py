"""The bot's side: the classes that an author extends, and what a bot is shown."""
