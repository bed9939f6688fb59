"""Which part of an item's text a span covers. Its offsets may count characters, or the tokens between spaces."""

import re
from collections.abc import Sequence
from typing import Literal

from kappawatch.domain.regions import Region

SpanUnit = Literal["characters", "tokens"]
Extent = tuple[int, int]  # in characters
WORD = re.compile(r"\S+")


class SpannedText:
    """An item's text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = [word.span() for word in WORD.finditer(text)]

    def extent(self, span: Region, unit: SpanUnit) -> Extent | None:
        """Return the characters that a span covers, or None if its offsets are no part of the text."""
        start, end = span["start"], span["end"]
        length = len(self._words if unit == "tokens" else self._text)
        if start % 1 or end % 1 or start < 0 or end > length:
            return None
        if unit == "tokens":
            return self._words[int(start)][0], self._words[int(end) - 1][1]
        return int(start), int(end)

    def holds(self, span: Region, unit: SpanUnit) -> bool:
        """Return whether a span is a part of the text, and reads as its own text does if it has one."""
        extent = self.extent(span, unit)
        if extent is None:
            return False
        return "text" not in span or span["text"].split() == self._text[slice(*extent)].split()

    def unit_of(self, spans: Sequence[Region]) -> SpanUnit | None:
        """Return what these spans count, or None if they do not fit the text. Characters are tried first."""
        if all(self.holds(span, "characters") for span in spans):
            return "characters"
        return "tokens" if all(self.holds(span, "tokens") for span in spans) else None
