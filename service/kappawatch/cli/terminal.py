"""Users' text on a terminal."""

import re

# Control characters move the cursor or change colours, and the rest reverse the text that follows them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return the text with anything that a terminal would act on spelled out, as in \\x1b."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
