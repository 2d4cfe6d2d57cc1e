"""A run's board, live and finished."""
