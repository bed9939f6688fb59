"""Wording: every sentence about a score. Plain facts go in, and nothing here sees a label or decides a status."""
