"""Takes the luck out of cash hands, after each is played. docs/statistics.md gives the method.

When a card falls, we estimate how much it helped compared with an average card, and subtract that.
Each such estimate is a *term*. Its mean is 0 whatever the bots do, also under any weight that was
settled before the hand. So a poor estimate or weight can cost precision, but cannot bias.
"""
