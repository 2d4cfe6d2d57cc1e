"""Betting trees, grown through the rules from any state and any menu."""
