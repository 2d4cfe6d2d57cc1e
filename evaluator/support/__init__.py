"""What every package stands on: errors, reading input, the jit policy and its cache, records."""
