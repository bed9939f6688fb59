"""The regions in a tool's export, as entries. A malformed answer is kept as unscored, as it is from a webhook."""

from collections.abc import Sequence

from kappawatch.domain.regions import why_malformed
from kappawatch.files.entries import Entry, Origin
from kappawatch.files.tables import TableSource


class RegionOrigins:
    """The origins of one file's answers from `payloads.region_answer`."""

    def __init__(self, source: TableSource) -> None:
        self._scored = Origin(source, exact=True, regions=True)
        self._malformed = Origin(source, exact=True, unscored=True)

    def of(self, answer: object) -> Origin:
        return self._scored if isinstance(answer, list) else self._malformed


def note_malformed(entries: Sequence[Entry]) -> list[str]:
    """Return a note on the answers that are kept as unscored, if there are any."""
    malformed = [entry for entry in entries if entry.origin.unscored]
    if not malformed:
        return []
    first = malformed[0]
    source, cause = first.origin.source, why_malformed(first.cell)
    return [
        f"{source}: answers kept but not scored: {len(malformed):,}. The first, in {source.unit} {first.line}, {cause}."
    ]
