"""Compiling with numba: the policy, its cache, and what kernels are written with."""
