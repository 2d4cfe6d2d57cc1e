"""Reports, for the terminal, a page or a notebook."""
