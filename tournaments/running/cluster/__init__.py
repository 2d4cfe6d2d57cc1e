"""Playing on Dask distributed.

The coordinator's `ClusterPool` submits each batch as a task. The task (`relay`) only passes it to a
process of its own (`agent`), which supervises a worker just as a local run does. So no bot ever
runs inside a Dask worker, and none can take one down.
"""
