"""Large sparse absorbing Markov chains. Nothing here knows about poker."""

import numpy as np

from evaluator.solvers.stakes import Flags, Floats, Integers

_MOMENTS = 40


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

    def expected_visits(self, starts: Floats) -> Floats:
        """How often each state comes up on average, given the chance of starting in each."""
        return np.asarray(self._factors.solve(starts, trans="T"))

    def outlasting(self, moves: int) -> Floats:
        """From each state, an upper bound on the chance of needing more than so many moves.

        With T the number of moves, k solves give the mean of T (T + 1) ... (T + k - 1) / k!, and
        Markov's inequality turns each such moment into a bound.
        """
        moment = (~self._ends).astype(float)
        bound = moment.copy()
        for order in range(1, _MOMENTS + 1):
            moment = abs(self._factors.solve(moment)) * order / (moves + order)
            bound = np.minimum(bound, moment)
        return np.where(np.isinf(self.expected_steps()), 1.0, bound)
