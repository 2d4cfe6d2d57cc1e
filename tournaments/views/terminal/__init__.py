"""Keys that are pressed, and lines that show a wait."""
