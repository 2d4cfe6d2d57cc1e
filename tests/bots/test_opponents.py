import numpy as np

from bots import _opponents as read


def test_three_shares_in_one_pass_are_each_as_if_alone():
    draw = np.random.default_rng(1)
    for _ in range(200):
        hands, equities = draw.dirichlet(np.ones(169)), draw.random(169)
        shares = sorted(draw.choice([0.0, 1.0, hands[0], *draw.random(4)], 3))
        alone = tuple(read.equity_against(hands, equities, share) for share in shares)
        assert read.equities_against(hands, equities, *shares) == alone
