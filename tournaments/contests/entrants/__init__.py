"""From what a user calls a bot to the bot itself."""
