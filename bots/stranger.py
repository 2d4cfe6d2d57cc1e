import numpy as np

from harness import CHECK, FOLD, PREFLOP, RAISE, Action, Bot, Category, HandResult, Spot, compiled

# Each trait's least value, quartiles and greatest, from the meek end to the wild one. They follow
# the playing statistics of public contest entries. Shares of starting hands are for six seats.
OPENS, LIMPS, DEFENDS, RERAISES, STACKS_OFF, VALUE, RAISES, BLUFFS, MARGIN, FEAR = range(10)
OPEN_SIZE, BET_SIZE, POSITION, CROWD, ADAPTS = range(10, 15)
FAMILY = np.array(
    [
        (0.02, 0.07, 0.18, 0.26, 0.45),  # OPENS: the share of hands that it raises first in
        (0.0, 0.0, 0.08, 0.16, 0.95),  # LIMPS: the share of the rest that it calls with
        (0.03, 0.06, 0.1, 0.2, 0.8),  # DEFENDS: the share that it plays against a usual raise
        (0.01, 0.03, 0.05, 0.09, 0.15),  # RERAISES: the share that raises again
        (0.01, 0.04, 0.07, 0.2, 0.45),  # STACKS_OFF: the share that no bet drives out
        (0.85, 0.75, 0.69, 0.62, 0.5),  # VALUE: the equity that it bets with
        (0.95, 0.86, 0.8, 0.72, 0.55),  # RAISES: the equity that it raises a bet with
        (0.0, 0.02, 0.07, 0.15, 0.6),  # BLUFFS: its chance of betting without that
        (0.3, 0.18, 0.12, 0.06, 0.0),  # MARGIN: the equity that a call needs beyond the price
        (0.4, 0.25, 0.12, 0.04, 0.0),  # FEAR: and beyond that, for all of its chips
        (2.0, 2.4, 3.0, 3.8, 5.5),  # OPEN_SIZE: in big blinds
        (0.3, 0.58, 0.7, 0.8, 1.4),  # BET_SIZE: of the pot
        (0.0, 0.2, 0.6, 1.0, 1.0),  # POSITION: how far it heeds the players behind it
        (0.0, 0.3, 0.8, 1.0, 1.0),  # CROWD: how far it heeds each opponent after the first
        (0.0, 0.0, 0.0, 0.8, 1.5),  # ADAPTS: how far it heeds what it has seen
    ]
)
KINSHIP = 0.4  # the chance that a trait before OPEN_SIZE follows the style's one temper
USUAL_RAISING, USUAL_FOLDING = 0.2, 0.35  # shares of turns
MEMORY = 50  # turns
SHORT = 12  # big blinds
CHEAP = 0.2  # a price that any two cards meet
TRIALS = 100  # as few as many entries sample, so that it misjudges as they do


def widened(share: float, factor: float) -> float:
    """The share whose odds are so many times as large."""
    return share * factor / (1 - share + share * factor)


@compiled
class Stranger(Bot):
    """An unknown entrant: draws a style for each game, from a family like real contest bots."""

    style = np.zeros(len(FAMILY))
    raising = np.full(10, USUAL_RAISING)  # each seat's, lately
    folding = USUAL_FOLDING  # of the others, to a bet after the flop

    def act(self, spot: Spot) -> Action:
        if not self.style[OPENS]:
            self.draw_style(spot)
        return self.before_flop(spot) if spot.street == PREFLOP else self.after_flop(spot)

    def draw_style(self, spot: Spot) -> None:
        temper = spot.random()
        for trait in range(len(FAMILY)):
            follows = trait < OPEN_SIZE and spot.random() < KINSHIP
            place = 4 * (temper if follows else spot.random())
            low, high = FAMILY[trait, int(place)], FAMILY[trait, int(place) + 1]
            self.style[trait] = low + (high - low) * (place - int(place))

    def hand_ended(self, result: HandResult) -> None:
        for turn in result.actions:
            self.raising[turn.seat] += ((turn.kind == RAISE) - self.raising[turn.seat]) / MEMORY
            if turn.street != PREFLOP and turn.seat != result.seat and turn.kind != CHECK:
                self.folding += ((turn.kind == FOLD) - self.folding) / MEMORY

    def suspicion(self, spot: Spot) -> float:
        """Above 0 against a bettor who bets more often than most."""
        return float(self.style[ADAPTS] * (self.raising[spot.aggressor] - USUAL_RAISING))

    def before_flop(self, spot: Spot) -> Action:
        """`room` widens each range: at a shorter table, in a later seat, at a better price."""
        style, top, price = self.style, spot.top_share, spot.icm_odds
        room, depth = 6 / spot.players, spot.effective_stack / spot.big_blind
        if spot.raises:
            room *= (1 + 3 * self.suspicion(spot)) * (1 - min(price, 0.9)) / max(1.5 * price, 0.3)
            cheapness = min(12 / (9 + spot.to_call / spot.big_blind), 1.0)
            least, fear = min(style[STACKS_OFF], style[DEFENDS]), style[FEAR] * (spot.raises > 1)
            plays = widened(least + (style[DEFENDS] - least) * cheapness, room / (1 + 7 * fear))
            raises = min(widened(style[RERAISES], 2 * room / (1 + spot.raises)), plays)
            size = (2 + style[BET_SIZE] * 1.5) * spot.high_bet
        else:
            room += style[POSITION] * (5 / (2 + spot.players_behind) - room)
            raises = widened(style[OPENS], room)
            plays = raises + (1 - raises) * style[LIMPS]
            size = (style[OPEN_SIZE] + spot.limpers) * spot.big_blind
        if depth <= SHORT:  # every style moves in or folds, and none lets the blinds eat it
            plays = raises = widened(max(plays if spot.raises else raises, 0.12), SHORT / depth)
            size = spot.max_raise_to
        if top <= max(raises, 0.01):
            return self.put_in(spot, size)
        cheap = price < (CHEAP if spot.raises else CHEAP / 2)
        return spot.call() if top <= plays or cheap else spot.fold()

    def after_flop(self, spot: Spot) -> Action:
        style, equity = self.style, spot.equity(1, TRIALS)
        survives = 1 - style[CROWD] * (1 - equity)
        for _ in range(spot.opponents - 1):
            equity *= survives
        bet = self.put_in(spot, spot.high_bet + style[BET_SIZE] * (spot.pot + spot.to_call))
        if not spot.to_call:
            bluffs = style[BLUFFS] * (3 if spot.aggressor == spot.seat else 1) / spot.opponents
            bluffs += style[ADAPTS] * (self.folding - USUAL_FOLDING) / spot.opponents
            chance = 1.0 if equity >= style[VALUE] else min(max(bluffs, 0.0), 1.0)
            return spot.mix((bet, spot.call()), (chance, 1 - chance))
        if equity >= 1 - (1 - style[RAISES]) / max(spot.raises, 1):
            return bet
        price, risked = spot.icm_odds, spot.to_call / spot.stack
        caution = style[MARGIN] + style[FEAR] * risked - 0.4 * self.suspicion(spot)
        if equity >= min(price + caution * min(price / CHEAP, 1.0), 0.9) or self.has_nuts(spot):
            return spot.call()
        chance = style[BLUFFS] / 8 * (spot.can_raise and spot.stacks[spot.aggressor] > 0)
        return spot.mix((bet, spot.fold()), (chance, 1 - chance))

    def has_nuts(self, spot: Spot) -> bool:
        """Nuts that others may share have too little equity for some styles."""
        return spot.category >= Category.STRAIGHT and spot.strength >= spot.strengths.max()

    def put_in(self, spot: Spot, chips: float) -> Action:
        """Raise to this, or all in if it would leave under a third of what it can lose."""
        most = spot.max_raise_to - (spot.starting_stack - spot.effective_stack)
        if 3 * chips > 2 * most:
            return spot.all_in()
        return spot.raise_to(max(chips, spot.min_raise_to))
