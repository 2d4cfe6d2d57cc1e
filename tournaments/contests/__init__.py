"""What is played: its options, its entrants, its games and their results."""
