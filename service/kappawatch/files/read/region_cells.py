"""Reads the cells that hold a whole answer of regions as JSON, as in the REST form."""

import json
import re
from dataclasses import replace
from functools import cache

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import check_regions
from kappawatch.files.entries import Entry, Origin

_LIST_OF_REGIONS = re.compile(r'\[\s*\{.*?"(?:start|end|width|points)"\s*:', re.DOTALL)


def lists_regions(cell: object) -> bool:
    return isinstance(cell, str) and cell[:1] == "[" and bool(_LIST_OF_REGIONS.match(cell))


def with_regions(entries: list[Entry]) -> list[Entry]:
    """Return the entries, with each cell that lists regions checked and in its normal form."""

    @cache
    def of_regions(origin: Origin) -> Origin:
        return replace(origin, regions=True)

    def read(entry: Entry) -> Entry:
        try:
            regions = check_regions(json.loads(str(entry.cell)), keep_text=bool(entry.item_text))
        except InvalidInputError as error:
            raise entry.error(f"the answer {error}.") from None
        except (ValueError, RecursionError):
            raise entry.error("the list of regions is not valid JSON.") from None
        return entry._replace(origin=of_regions(entry.origin), cell=regions)

    return [read(entry) if lists_regions(entry.cell) else entry for entry in entries]
