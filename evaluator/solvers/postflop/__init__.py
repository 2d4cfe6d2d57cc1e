"""Heads-up play after the flop between two ranges, solved by CFR with every card in its place."""
