"""Questions about a bot: where it loses, what beats it, and whether it works."""
