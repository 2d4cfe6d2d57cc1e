"""The jitted loop, which plays hands by the rules and calls each seat's bot."""
