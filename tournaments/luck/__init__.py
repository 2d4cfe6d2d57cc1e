"""Takes the luck out of cash hands, after each is played. docs/cash.md gives the method.

Everything taken from a result is a *term*: some value of what chance did, less its mean over what
chance might have done. A term has mean 0 whatever the bots do, and keeps it under any weight that
was settled before the hand. A poor value or weight can cost precision, but cannot bias.
"""
