"""A multi-table tournament in jitted code. docs/tournaments.md gives the rules."""
