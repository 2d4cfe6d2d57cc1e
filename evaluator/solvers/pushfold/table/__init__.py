"""One push/fold hand among 2 to 10 players. See docs/problems/table.md."""
