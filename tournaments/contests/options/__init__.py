"""A run's options: each one declared once, and read from flags, a file or Python."""
