"""A heads-up strategy for all four streets, as a table: its tree, its file, and playing from it."""
