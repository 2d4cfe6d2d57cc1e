"""Kept runs that had games in flight. Never remake them."""

import tournaments
from tests.tournaments.running.test_stored_runs import hands_digest, kept  # noqa: F401


def test_a_batch_bots_rows_come_in_the_same_batches_and_order(kept):  # noqa: F811
    assert hands_digest(kept("in-step")) == "f8558e11cba4d827"


def test_games_that_ended_ahead_of_a_stop_are_not_played_again(kept):  # noqa: F811
    """Games 3, 5 and 10 were in flight. The digest is that of a run which was not stopped."""
    run = tournaments.resume(kept("paid"), workers=1).run
    assert hands_digest(run) == "7b90d1334a8b4a7b"
    hands = tournaments.hands(run, "3,5,10")
    decisions = sum(hand.seats[turn.seat].id == 0 for hand in hands for turn in hand.turns)
    assert (run / "run.log").read_text().count("asked") == decisions
