"""A module for each family of commands. `--help` lists them in the order that they are written."""
