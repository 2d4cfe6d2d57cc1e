"""Range notation, read into a weight for each of the 1,326 combinations and written back."""
