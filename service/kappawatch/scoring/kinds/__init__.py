"""Measuring: each kind of question parses its answers and gives `Estimates` and plain facts. None of them judges."""
