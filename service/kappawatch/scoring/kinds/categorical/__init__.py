"""Questions that are answered with one category or number, or with a set of categories."""
