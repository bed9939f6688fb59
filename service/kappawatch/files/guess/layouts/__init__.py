"""The shapes that a table of labels can have. Each is a `TableLayout`, listed in `registry`."""
