"""Published results, their history, and whether they are up to date."""
