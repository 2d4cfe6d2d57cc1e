"""Child processes: starting them, holding them to their limits, and ending them."""
