"""What formats are played with: each kind of game, its options and its jitted loop."""
