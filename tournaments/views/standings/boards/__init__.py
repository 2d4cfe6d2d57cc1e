"""What each format adds to the leaderboard, in a module of the format's name."""
