"""Takes the luck out of cash hands, after each is played. docs/statistics.md gives the method.

A *term* is an estimate of how much a card helped. Its mean is 0 whatever the bots do, also under
any weight that was settled before the hand.
"""
