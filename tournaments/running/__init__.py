"""Playing a spec: batches, worker processes, the log and the store."""
