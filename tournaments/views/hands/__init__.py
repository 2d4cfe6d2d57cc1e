"""Hands as they are played, or played again."""
