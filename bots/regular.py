import numpy as np

from harness import NET_BET_SIZES, Action, Bot, Spot, compiled, net_chances, read_net


@compiled
class Regular(Bot):
    """Plays soundly at any table, for chips or prizes, from a net that learned by self-play."""

    file: str = ""  # from `railbird train --against`, in place of the net that comes with it

    def prepare(self) -> None:
        self.weights = read_net(self.file)

    def act(self, spot: Spot) -> Action:
        chances = np.empty(len(NET_BET_SIZES) + 3)
        net_chances(spot, self.weights, chances)
        numbers = np.flatnonzero(chances)
        if len(numbers) == 1:
            return spot.numbered_action(int(numbers[0]), NET_BET_SIZES)
        actions = [spot.numbered_action(int(number), NET_BET_SIZES) for number in numbers]
        return spot.mix(actions, chances[numbers])  # type: ignore[arg-type]
