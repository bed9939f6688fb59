"""Labels whose raters are not known, as in a table of counts.

A stored label needs a rater, so each is filed under its place among the item's labels. A place is no person: it is
never listed, scored or paired as a rater.
"""

import re

_PLACE = re.compile(r"\(anonymous \d+\)")


def anonymous_name(place: int) -> str:
    """Return the name under which an item's first, second or later anonymous label is stored."""
    return f"(anonymous {place})"


def is_anonymous(name: str) -> bool:
    return _PLACE.fullmatch(name) is not None
