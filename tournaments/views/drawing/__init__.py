"""The pieces that views are drawn with."""
