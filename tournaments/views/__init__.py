"""What a person sees: the terminal, plots and the HTML page."""
