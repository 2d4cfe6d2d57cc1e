"""Questions to a stored run: its hands, outcomes and breakdowns. Nothing here draws."""
