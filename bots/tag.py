from harness import PREFLOP, RIVER, Action, Bot, Spot, compiled


@compiled
class Tag(Bot):
    """Tight and aggressive: plays few hands, and bets them and its draws hard."""

    opens: float = 0.42  # the share of hands raised from the button; fewer from earlier seats
    defends: float = 0.22  # the share played against a usual raise, at six seats
    reraises: float = 0.25  # the part of those that raises again
    open_size: float = 2.5  # in big blinds
    push_below: float = 12.0  # big blinds, from where it is all in or fold
    value: float = 0.78  # bets when it is best at least this often
    bluffs: float = 0.3  # the chance of betting nothing; twice this with a draw
    bluff_raises: float = 0.02
    respect: float = 3.2  # how much strength it reads into a bet
    bet_size: float = 0.7  # of the pot

    def act(self, spot: Spot) -> Action:
        if spot.street != PREFLOP:
            return self.after_flop(spot)
        return self.facing_raise(spot) if spot.raises else self.first_in(spot)

    def first_in(self, spot: Spot) -> Action:
        limpers, blinds = spot.limpers, spot.effective_stack / spot.big_blind
        playable = self.opens * 3 / (1 + spot.players_behind + 2 * limpers)
        size = (self.open_size + limpers) * spot.big_blind
        if blinds <= self.push_below:
            playable *= (self.push_below / blinds) ** 0.5
            size = spot.max_raise_to
        return self.raise_to(spot, size) if spot.top_share <= playable else spot.fold()

    def facing_raise(self, spot: Spot) -> Action:
        """Plays more hands at a short table and a good price, and fewer against a large raise."""
        blinds = (spot.bet + spot.to_call) / spot.big_blind
        playable = self.defends * (6 / spot.players) ** 0.5 * (3 / blinds) ** 0.4
        playable *= (0.4 / self.needed(spot)) ** 2 / spot.raises
        top = spot.top_share
        if top > playable:
            return spot.fold()
        if spot.effective_stack <= self.push_below * spot.big_blind:
            return spot.all_in()
        if top <= playable * self.reraises:
            return self.raise_to(spot, 3.0 * spot.high_bet)
        return spot.call()

    def after_flop(self, spot: Spot) -> Action:
        # A bet counts as more opponents to beat: the larger and the later, the more.
        odds, opponents = spot.pot_odds, spot.opponents
        best = spot.ahead ** (opponents + self.respect * odds * (spot.street + spot.raises))
        draw = 0.02 * spot.outs * (RIVER - spot.street)
        bluffs = self.bluff_raises if spot.to_call else self.bluffs
        if draw > 0.15:
            bluffs *= 2
        elif best > 0.5 or (spot.players_behind and spot.aggressor != spot.seat):
            bluffs = 0.0
        if best >= self.value or spot.random() < bluffs / opponents:
            return self.raise_to(spot, spot.high_bet + self.bet_size * (spot.pot + spot.to_call))
        return spot.call() if best + (1 - best) * draw >= self.needed(spot) else spot.fold()

    def needed(self, spot: Spot) -> float:
        """The equity that it wants for a call."""
        return spot.pot_odds

    def raise_to(self, spot: Spot, chips: float) -> Action:
        """With half of its stack in it could not fold, so then it puts in the rest."""
        if 2 * chips >= spot.max_raise_to:
            return spot.all_in()
        return spot.raise_to(max(chips, spot.min_raise_to))
