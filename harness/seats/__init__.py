"""Seats: each kind of bot behind one calling convention, and the lineup that holds them."""
