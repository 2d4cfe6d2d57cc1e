"""All-in equity: counted over every runout, or sampled."""
