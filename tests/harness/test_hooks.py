"""The optional hooks: when they are called, what they are shown, and whose their faults are."""

import pytest

import tournaments
from evaluator import InputError
from harness import Bot, PushFoldBot, compiled
from tests.harness.seating import play, seat
from tests.spying import Notes

DIARIES = Notes()


class Diarist(Bot):
    def prepare(self):
        self.diary = []
        DIARIES.append(self.diary)

    def act(self, spot):
        assert spot.actions == self.turns
        return spot.raise_pot(1) if spot.random() < 0.3 else spot.call()

    def on_hand_start(self, view):
        assert (view.actions, view.board) == ([], ())
        self.turns, self.own = [], (view.seat, view.hole)
        self.diary.append("start")

    def on_action_seen(self, view, turn):
        self.turns.append(turn)
        assert (view.actions, view.street, (view.seat, view.hole)) == (
            self.turns,
            turn.street,
            self.own,
        )

    def hand_ended(self, result):
        assert result.actions == self.turns
        self.diary.append("end")

    def on_game_end(self):
        self.diary.append("over")


@pytest.mark.parametrize(
    ("format", "bots", "options"),
    [
        ("match", [Diarist, "tag"], {"games": 3, "stack": 20}),
        ("cash", [Diarist, "tag@2"], {"hands": 30, "game_hands": 5, "duplicate": True}),
        ("bracket", [(Diarist, 3), "bob"], {"games": 3, "stack": 20}),
        ("mtt", [(Diarist, 5), "tag@6"], {"games": 2, "seats": 4}),
        ("field", ["bob", Diarist], {"games": 8, "sizes": [5]}),
        ("compare", [Diarist, "tag"], {"games": 2, "mtt": True, "seats": 3}),
        ("shortstack", [Diarist, "bob"], {"hands": 20}),
    ],
)
def test_each_instance_hears_of_every_hand_and_action_and_then_once_of_the_end(
    format, bots, options
):
    spec, lineup = seat(*bots, format=format, **options)
    DIARIES.clear()
    spec.format.play(lineup, 0, spec.format.games)
    assert lineup.first_faults == []
    assert sum(map(len, DIARIES)) > 2 * len(DIARIES) > 0
    for diary in DIARIES:
        assert diary == ["start", "end"] * (len(diary) // 2) + ["over"]


FOLLOWER = """
from harness import Bot, compiled

@compiled
class Follower(Bot):
    heard: int = 0

    def act(self, spot):
        return spot.raise_pot(0.5) if self.heard % 3 == 0 else spot.call()

    def on_hand_start(self, view):
        self.heard += view.hole[0] + view.bet

    def on_action_seen(self, view, turn):
        self.heard += turn.amount + turn.seat + view.high_bet + view.raises + len(view.board)

    def on_game_end(self):
        raise ValueError("goodbye")
"""


def test_hooks_work_alike_plain_compiled_and_isolated(tmp_path):
    (path := tmp_path / "follower.py").write_text(FOLLOWER)
    runs = [play(path, "tag@2", **it)[:2] for it in ({"plain": True}, {}, {"isolate": True})]
    assert runs[0] == runs[1] == runs[2]
    assert runs[0][1] == {(0, "ValueError"): 2}
    assert [it.message for it in tournaments.check(path, hands=5).faults] == ["goodbye"]


def test_a_fault_in_a_hook_is_its_owners_and_changes_no_play(tmp_path):
    class Clumsy(Bot):
        def act(self, spot):
            return spot.call()

        def on_action_seen(self, view, turn):
            raise KeyError("oops")

    options = {"hands": 20, "seed": 1, "workers": 1, "record": True}
    with pytest.warns(tournaments.FaultWarning):
        run = tournaments.cash(Clumsy, "tag", out=tmp_path / "a", **options)
    calm = tournaments.cash("station", "tag", out=tmp_path / "b", **options)
    for hand, other in zip(tournaments.hands(run), tournaments.hands(calm), strict=True):
        assert hand.turns == other.turns
        assert [hand.seats[seat].name for seat, _ in hand.faults] == ["Clumsy"]
    assert run["tag"].faults == 0


def test_a_push_fold_bot_with_a_hook_has_no_prediction():
    class Moody(PushFoldBot):
        def shove_chance(self, spot):
            return 1.0

        def on_hand_start(self, view):
            pass

    with pytest.raises(tournaments.NoPrediction, match="or a hook"):
        tournaments.predict(Moody, "bob")


def test_a_hook_that_does_not_compile_is_named_by_its_line():
    @compiled
    class Wrong(Bot):
        def act(self, spot):
            return spot.call()

        def on_hand_start(self, view):
            view.fold()

    with pytest.raises(InputError, match=r"(?s)view\.fold\(\).*a HandView has no 'fold'"):
        seat(Wrong, "tag")
