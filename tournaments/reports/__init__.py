"""Studying a stored run: breakdowns, plots, the HTML page and the steps of a replay."""
