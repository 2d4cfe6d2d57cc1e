"""`train`: a strategy for `blueprint`, by CFR."""
