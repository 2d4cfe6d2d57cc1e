"""Random bits for kernels: SplitMix64 (Steele, Lea and Flood), whose state is one counter."""

from typing import Any

from numpy import uint64

from evaluator.jit.kernels import inline

STEP = uint64(0x9E3779B97F4A7C15)  # add this to a stream for each number drawn from it


@inline
def scrambled(stream: Any) -> Any:
    """The 64 random bits at this place in a stream."""
    bits = (stream ^ (stream >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))
