"""One table: the rules, the Bot interface, the seats that run bots, and hand histories."""
