"""Push/fold for three players, from one hand up to a whole tournament."""
