"""Final labels as a file. `download.py` is the way in."""
