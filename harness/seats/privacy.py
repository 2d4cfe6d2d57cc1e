"""What an entry would have to itself in a process of its own, kept for it in a shared one.

That is the state of the global generators, and whatever its bot remembers in globals. Both are
swapped in for its calls. Before version 3 of play, all the entries of a game shared them.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from evaluator.versions import version_in_force
from harness.bot.base import Bot
from harness.seats.generators import NOBODYS, Generators
from harness.seats.survey import Survey, Variable

Values = list[Any]  # one for each variable


class Globals:
    """Variables that hold one entry's values at a time."""

    def __init__(self, surveys: Sequence[Survey]) -> None:
        found = {_place(it): (it, survey) for survey in surveys for it in survey.variables}
        self._variables = list(enumerate(variable for variable, _ in found.values()))
        self._surveys = [survey for _, survey in found.values()]
        self._held: Values = [variable.get() for _, variable in self._variables]
        self._unset = {at for at, value in enumerate(self._held) if value is None}
        self._shared: dict[int, Any] = {}
        for survey, value in zip(self._surveys, self._held, strict=True):
            parts = survey.shared_parts(value)
            self._shared |= {id(it): it for it in ([value] if parts is None else parts)}
            try:
                self._copy([value])
            except Exception:  # as when its `__getattr__` answers for `__deepcopy__`
                self._shared[id(value)] = value
        self._as_loaded, self._unclaimed = self._copy(self._held), [self._held]

    def new_values(self) -> Values:
        """As they were when the bot had been loaded. The first are those very objects."""
        return self._unclaimed.pop() if self._unclaimed else self._copy(self._as_loaded)

    def hold(self, values: Values) -> None:
        if values is self._held:
            return
        if self._unset:
            self._share_models()
        before, self._held = self._held, values
        for at, variable in self._variables:
            before[at] = variable.get()
            if before[at] is not values[at]:
                variable.put(values[at])

    def _copy(self, values: Values) -> Values:
        return copy.deepcopy(values, dict(self._shared))

    def _share_models(self) -> None:
        """One that is loaded at its first use is then loaded once, and not for each entry."""
        for at, variable in [it for it in self._variables if it[0] in self._unset]:
            if (value := variable.get()) is not None:
                self._unset.remove(at)
                if self._surveys[at].is_model(value):
                    self._variables.remove((at, variable))


def _place(variable: Variable) -> tuple[int, str]:
    return id(variable.owner), variable.name


class Privacy:
    """For the Python bots of a lineup, by their index.

    `apart` has those whose entries get globals of their own, and says of each whether it waits in
    several games at once.
    """

    def __init__(
        self, bots: dict[int, Bot], bot_of: Sequence[int], apart: Mapping[int, bool]
    ) -> None:
        self.in_force = version_in_force() >= 3
        self.surveys = {at: Survey(bot) for at, bot in bots.items() if self.in_force}
        self.apart = {at for at in apart if at in self.surveys}
        for at in (at for at in self.apart if apart[at]):
            # Its class is where its games meet, and threads cannot take turns at anything.
            survey, threaded = self.surveys[at], getattr(bots[at], "concurrent", False) is True
            own = [it for it in survey.variables if not isinstance(it.owner, type)]
            survey.variables = [] if threaded else own
        remembering = [at for at in sorted(self.apart) if self.surveys[at].variables]
        places = [_place(it) for at in remembering for it in self.surveys[at].variables]
        # Two bots that come from one script may have a variable in common.
        groups = [remembering] if len(set(places)) < len(places) else [[at] for at in remembering]
        self.globals: dict[int, Globals] = {}
        self.crowded: set[int] = set()  # whose globals several entries of one game take turns at
        for group in groups:
            self.globals |= dict.fromkeys(group, Globals([self.surveys[at] for at in group]))
            if sum(bot in group for bot in bot_of) > 1:
                self.crowded.update(group)

    def may_draw(self, bot: int) -> bool:
        return self.in_force and (self.surveys[bot].draws or self.surveys[bot].calls_libraries)


class Seatings:
    """Numbers an entry's seatings in a game: each time that the deals start over is a new one."""

    def __init__(self) -> None:
        self._latest, self._count = (-1, -1, -1), 0
        self.replayed = False  # this game is being played again

    def next(self, batch: int, game: int, hand: int) -> int:
        same_game = (batch, game) == self._latest[:2]
        self.replayed = not same_game and game <= self._latest[1]
        self._count = self._count + (hand <= self._latest[2]) if same_game else 0
        self._latest = batch, game, hand
        return self._count


class Private:
    """One entry's generators, and its values of the globals for each of its seatings."""

    def __init__(self, generators: Generators, variables: Globals | None) -> None:
        self._generators, self._globals = generators, variables
        self._by_seating: dict[int, Values] = {}
        self._values: Values = []

    def sit(self, seating: int, afresh: bool = False) -> None:
        if self._globals:
            if afresh:
                self._by_seating.clear()
            if seating not in self._by_seating:
                self._by_seating[seating] = self._globals.new_values()
            self._values = self._by_seating[seating]

    def use(self) -> Generators:
        """Returns the generators that were in use."""
        if self._globals and self._values:
            self._globals.hold(self._values)
        return self._generators.use()

    def around(self, function: Callable[[Any], int], put_away: bool) -> Callable[[Any], int]:
        """With `put_away` its generators are out of reach between its calls."""
        use, leave = self.use if self._globals else self._generators.use, NOBODYS.use

        def call(argument: Any) -> int:
            use()
            reply = function(argument)
            if put_away:
                leave()
            return reply

        return call
