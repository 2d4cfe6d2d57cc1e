"""Large sparse absorbing Markov chains. Nothing here knows about poker."""

import numpy as np

from evaluator.arrays import Flags, Floats, Integers

# Up to this many states, the whole chain is factored at once.
MOST_FACTORED = 2_000

_MOMENTS = 40
_ROUNDING = 1e-15


class Chain:
    """State s moves to `targets[s, k]` with `chances[s, k]`, until it reaches one of the `ends`.

    Far jumps fill the factors of a large chain, at a cost that grows with the cube of its size.
    So only the strides that many states share are factored, and jumps are added one at a time.
    """

    def __init__(self, targets: Integers, chances: Floats, ends: Flags) -> None:
        from scipy import sparse
        from scipy.sparse.csgraph import dijkstra
        from scipy.sparse.linalg import splu

        size = len(ends)
        states, moves = np.nonzero((chances > 0) & ~ends[:, None])
        chances, targets = chances[states, moves], targets[states, moves]
        backwards = sparse.csr_matrix((chances, (targets, states)), shape=(size, size))
        self._ends = ends
        # The states from which no end can be reached.
        self.endless: Flags = np.isinf(
            dijkstra(backwards, indices=np.flatnonzero(ends), unweighted=True, min_only=True)
        )
        strides = targets - states + size
        shared = (np.bincount(strides)[strides] > size // 100) | (size <= MOST_FACTORED)
        steps, self._jumps = (
            sparse.csr_matrix((chances[kept], (states[kept], targets[kept])), shape=(size, size))
            for kept in (shared & ~self.endless[states], ~shared & ~self.endless[states])
        )
        self._factors = splu((sparse.identity(size) - steps).tocsc())

    def expected_payoff(self, payoffs: Floats) -> Floats:
        """From each state, the mean of `payoffs` at the end reached. Never ending pays nothing."""
        return self._solve(np.where(self._ends, payoffs, 0.0))

    def expected_steps(self) -> Floats:
        """From each state, the mean number of moves: infinite if the chain may never end."""
        steps = self._solve((~self._ends).astype(float))
        stuck = self._solve(self.endless.astype(float))
        return np.where(stuck > 1e-12, np.inf, steps)

    def expected_visits(self, starts: Floats) -> Floats:
        """How often each state comes up on average, given the chance of starting in each."""
        return self._solve(starts, transposed=True)

    def may_outlast(self, moves: int, starts: slice | Integers, chance: float) -> bool:
        """False if, from these states, needing more moves is shown to be less likely than `chance`.

        The chain must be sure to end from them. With T the number of moves, k solves give the mean
        of T (T + 1) ... (T + k - 1) / k!, and Markov's inequality makes each such moment a bound.
        """
        bounds, last = (~self._ends).astype(float), 1.0
        for order in range(1, _MOMENTS + 1):
            bounds = self._solve(bounds) * order / (moves + order)
            bound = float(bounds[starts].mean())
            if bound < chance or bound > last:
                break
            last = bound
        return bound >= chance

    def _solve(self, rewards: Floats, transposed: bool = False) -> Floats:
        """The sum of `rewards` over the states visited: before any jump, after one, and so on."""
        jumps = self._jumps.T if transposed else self._jumps
        total = np.zeros(len(rewards))
        while abs(rewards).max() > _ROUNDING * abs(total).max():
            term = self._factors.solve(rewards, trans="T" if transposed else "N")
            total += term
            rewards = jumps @ term
        return total
