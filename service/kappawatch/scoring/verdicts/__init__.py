"""Judging: measurements become statuses and flags, by the same rules of evidence for every kind of question."""
