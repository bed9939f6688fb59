"""Statistics of single raters: against the rest, against a panel, and what the team would be without them."""
