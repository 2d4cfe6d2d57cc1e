"""A PettingZoo environment, in which every seat is an agent."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy import uint64
from pettingzoo import AECEnv

from evaluator.errors import InputError
from evaluator.jit.kernels import kernel
from evaluator.rules.betting import show_hole_cards
from evaluator.rules.chance import seed_words
from evaluator.rules.hand import NO_SEAT, PUBLIC_AT, hand_at
from evaluator.rules.posting import place_button
from harness.bot import observation, stepping
from harness.bot.spot import HandState, state_with
from harness.compiler.views import as_spot
from tournaments.contests.options.reading import Options
from tournaments.learning.environments.game import LearningGame


@kernel
def _deal(address: int, stack: int, deal_key: int, number: int) -> int:
    """Gives the first seat to act."""
    hand = hand_at(address)
    hand.hand_number = number
    for seat in range(hand.seats):
        hand.stack[seat] = stack
    place_button(hand, (deal_key % hand.seats + number) % hand.seats)
    stepping.start(address, deal_key)
    return hand.seat


@kernel
def _act(address: int, number: int, bet_sizes: Any) -> int:
    """Gives the next seat to act."""
    stepping.step(address, observation.numbered(as_spot(address + PUBLIC_AT), number, bet_sizes))
    return hand_at(address).seat if hand_at(address).waiting else NO_SEAT


@kernel
def _look(address: int, spare: int, seat: int, bet_sizes: Any, out: Any, mask: Any) -> None:
    """A seat that is not to act looks at a copy in `spare`, and has no action."""
    if hand_at(address).waiting and hand_at(address).seat == seat:
        observation.fill_mask(as_spot(address + PUBLIC_AT), bet_sizes, mask)
    else:
        stepping.copy(spare, address)
        address, hand = spare, hand_at(spare)
        show_hole_cards(hand, seat)
        hand.to_call = hand.can_raise = 0
    observation.observe(as_spot(address + PUBLIC_AT), out)


class TableEnv(AECEnv):  # type: ignore[misc]
    """An episode is a hand of cash. Each agent keeps its seat, and the button moves on."""

    metadata = {
        "name": f"railbird_holdem_v{observation.OBSERVATION_VERSION}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, game: LearningGame, render_mode: str | None) -> None:
        super().__init__()
        self.game, self.render_mode = game, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        mask = spaces.Box(0, 1, (game.actions,), np.int8)
        self.observation_spaces = {
            agent: spaces.Dict({"observation": game.observation_space(), "action_mask": mask})
            for agent in self._seats
        }
        self.action_spaces = {agent: spaces.Discrete(game.actions) for agent in self._seats}
        self._state = state_with([game.stack] * game.players, game.stakes, seed=0)
        self._spare, self._actions = self._state.copy(), game.actions
        self._key, self._hands = secrets.randbits(63), 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def hand(self) -> HandState:
        """A copy of the hand, with every seat's cards."""
        return self._state.copy()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._key, self._hands = int(seed_words(int(seed))[0] >> uint64(1)), 0
        seat = _deal(self._state._address, self.game.stack, self._key, self._hands)
        self._hands += 1
        self.agents = agents = self.possible_agents[:]
        self.agent_selection, self._skip_agent_selection = agents[seat], None
        self.rewards, self._cumulative_rewards = (dict.fromkeys(agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}

    def observe(self, agent: str) -> dict[str, Any]:
        numbers = np.zeros(observation.OBSERVATION_SIZE, np.float32)
        mask = np.zeros(self._actions, np.int8)
        hands = self._state._address, self._spare._address
        _look(*hands, self._seats[agent], self.game.bet_sizes, numbers, mask)
        return {"observation": numbers, "action_mask": mask}

    def step(self, action: Any) -> None:
        """A masked action plays the nearest legal one."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < self._actions or action != int(action):
            raise InputError(
                f"An action is a number from 0 to {self._actions - 1}, not {action!r}."
            )
        seat = _act(self._state._address, int(action), self.game.bet_sizes)
        if seat == NO_SEAT:
            for agent, chips in zip(self.agents, self._state.winnings, strict=True):
                self.rewards[agent], self.terminations[agent] = chips / self.game.stakes.unit, True
            self._accumulate_rewards()
        self.agent_selection = self.agents[max(seat, 0)]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode != "human":
            return repr(self._state)
        print(self._state)
        return None

    def close(self) -> None:
        pass


def aec_env(players: int = 2, *, render_mode: str | None = None, **given: Any) -> TableEnv:
    """The other options are `stack`, `blinds`, `ante`, `big_blind_ante` and `bet_sizes`."""
    options = Options(given | {"players": players})
    game = LearningGame.read(options)
    options.refuse_the_rest("aec_env")
    if render_mode not in (None, "ansi", "human"):
        raise InputError(f"render_mode must be ansi or human, not {render_mode!r}.")
    return TableEnv(game, render_mode)
