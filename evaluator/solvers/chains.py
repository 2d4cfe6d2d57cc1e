"""Large sparse absorbing Markov chains. Nothing here knows about poker."""

import numpy as np

from evaluator.solvers.stakes import Flags, Floats, Integers


class Chain:
    """State s moves to `targets[s, k]` with `chances[s, k]`, until it reaches one of the `ends`."""

    def __init__(self, targets: Integers, chances: Floats, ends: Flags) -> None:
        from scipy import sparse
        from scipy.sparse.csgraph import dijkstra
        from scipy.sparse.linalg import splu

        states, moves = np.nonzero((chances > 0) & ~ends[:, None])
        entries = chances[states, moves], (states, targets[states, moves])
        steps = sparse.csr_matrix(entries, shape=(len(ends), len(ends)))
        self._ends = ends
        # The states from which no end can be reached.
        self.endless: Flags = np.isinf(
            dijkstra(steps.T, indices=np.flatnonzero(ends), unweighted=True, min_only=True)
        )
        steps = sparse.diags((~self.endless).astype(float)) @ steps
        self._factors = splu((sparse.identity(len(ends)) - steps).tocsc())

    def expected_payoff(self, payoffs: Floats) -> Floats:
        """From each state, the mean of `payoffs` at the end reached. Never ending pays nothing."""
        return np.asarray(self._factors.solve(np.where(self._ends, payoffs, 0.0)))

    def expected_steps(self) -> Floats:
        """From each state, the mean number of moves: infinite if the chain may never end."""
        steps = self._factors.solve((~self._ends).astype(float))
        stuck = self._factors.solve(self.endless.astype(float))
        return np.where(stuck > 1e-12, np.inf, steps)
