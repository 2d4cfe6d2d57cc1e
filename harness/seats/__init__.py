"""Seating bots: a driver for each kind of bot, and the lineup that holds them."""
