"""Games in which each player moves in or folds, from one hand to a whole tournament."""
