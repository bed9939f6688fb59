"""Where a second label would tell the most."""
