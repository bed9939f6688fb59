"""Label aggregation: one answer for each item from its raters' labels. `consensus.py` is the way in."""
