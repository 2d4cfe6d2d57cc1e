"""Many games: formats, running, statistics, views and the command line."""
