"""Users' own text as it stands in a message."""

_LONGEST = 60


def shortened(text: str, length: int = _LONGEST) -> str:
    """Return the text, cut to `length` characters with an ellipsis if it is longer."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


def quoted(text: str) -> str:
    """Return the text in quotes, shortened if it is long."""
    return f'"{shortened(text)}"'
