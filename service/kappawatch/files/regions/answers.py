"""Gathers the regions that a file gives to each item, and names the place of a malformed one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import Region, RegionError, check_regions
from kappawatch.domain.values import folded, typed_key
from kappawatch.files.entries import Description, Entry, Origin, Part
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.rows import short_text
from kappawatch.files.tables import TableSource


class FoundRegion(NamedTuple):
    """A region that has not been checked yet."""

    region: Any
    place: str  # such as "ann.csv, line 3"


def checked_answer(found: Sequence[FoundRegion], *, keep_text: bool) -> list[Region]:
    """Return the regions in their normal form, or refuse them with the place of the first that is malformed."""
    try:
        return check_regions([each.region for each in found], keep_text=keep_text)
    except RegionError as error:
        raise InvalidInputError(f"{found[error.index].place}: the region is malformed: {error.cause}.") from None
    except InvalidInputError as error:
        raise InvalidInputError(f"{found[0].place}: the answer {error}.") from None


def as_coordinate(text: str | None) -> float | None:
    """Return the number that the text spells, or None, which the check of its region then refuses."""
    try:
        return float(text or "")
    except ValueError:
        return None


def box_between(label: object, left: float | None, top: float | None, right: float | None, low: float | None) -> Region:
    """Return an unchecked box from its four edges."""
    width = None if left is None or right is None else round(right - left, 9)
    height = None if top is None or low is None else round(low - top, 9)
    return {"label": label, "x": left, "y": top, "width": width, "height": height}


class RaterWork:
    """The answers in one rater's file or folder."""

    def __init__(self, source: TableSource, mapping: TableMapping, layout: str) -> None:
        if not mapping.rater_name:
            raise source.error(f"the mapping of {layout} needs a `rater_name`.")
        self.left_out: Counter[str] = Counter()  # what is not scored, by its name in the plural
        self.notes = list(mapping.notes)
        self._origin = Origin(source, regions=True)
        self._mapping = mapping
        self._rater = mapping.rater_name
        self._layout = layout
        self._entries: list[Entry] = []

    def add(self, item: str, found: Sequence[FoundRegion], line: int, text: str | None = None) -> None:
        """Record the answer on an item, which is "nothing here" if no region was found."""
        keep_text = self._mapping.text is not None
        answer = checked_answer(found, keep_text=keep_text)
        question = self._mapping.question_name or DEFAULT_QUESTION
        item = normalize("NFC", self._mapping.item_prefix + item)  # macOS spells the names of files decomposed
        entry = Entry(self._origin, line, item, self._rater, question, answer)
        self._entries.append(entry._replace(item_text=short_text(text)) if keep_text else entry)

    def part(self) -> Part:
        """Return the answers as a part. Refuse work that is all of a kind that is not scored."""
        source = self._origin.source
        left_out = ", ".join(f"{kind} ({count:,})" for kind, count in self.left_out.items())
        if left_out and not any(entry.cell for entry in self._entries):
            raise source.error(f"holds no spans or boxes, but only {left_out}, which are not scored.")
        notes = [*self.notes, f"{source}: not scored: {left_out}."] if left_out else self.notes
        description = Description(source.file, None, self._layout, rater=self._rater)
        return Part(description, self._entries, notes, [entry.item for entry in self._entries])


def check_listed_once(parts: Sequence[Part], advice: str, *, exact_names: bool = True) -> None:
    """Refuse an item that a rater's files list twice, since one answer would replace the other."""
    first: dict[tuple[str, str, str, bool], Entry] = {}
    for entry in (entry for part in parts for entry in part.entries):
        rater = entry.rater if exact_names else typed_key(entry.rater)
        earlier = first.setdefault((rater, folded(entry.question), entry.item, entry.adjudication), entry)
        if earlier is not entry:
            raise entry.origin.source.error(
                f"the item {quoted(entry.item)} is listed twice for the rater {quoted(entry.rater)} (first in "
                f"{earlier.origin.source}). {advice}"
            )
