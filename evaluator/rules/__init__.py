"""The rules of one hand, once, as small jitted functions over the `Hand` record."""
