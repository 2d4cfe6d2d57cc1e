"""Which kinds of decision cost a bot most, and what would have won more."""
