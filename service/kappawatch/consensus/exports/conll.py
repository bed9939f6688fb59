"""Writes final spans as CoNLL: a token and its BIO tag on each line, and an empty line after each item."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import IO

from kappawatch.consensus.exports.items import FinalItem, FinalItems
from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import Region, scale_of
from kappawatch.domain.span_text import WORD, Extent, SpannedText, SpanUnit

_TOKEN = re.compile(r"\w+(?:['’.,-]\w+)*|([^\w\s])\1*")  # a word or number, or a run of one other character
_ITEMS_TRIED = 200


def write(file: IO[bytes], items: FinalItems, unit: str | None) -> None:
    if unit not in (None, "characters", "tokens"):
        raise InvalidInputError("The unit of spans is characters or tokens.")
    unit = unit or _evident_unit(items)
    n_spans = n_cutting = 0
    for item, spans in items.regions():
        if scale_of(spans) == "boxes":
            raise InvalidInputError("CoNLL holds spans, but this question has boxes. Choose COCO or another format.")
        text = item.text
        if not text or not text.strip():
            raise _refusal(item, "has no text. Send or import the items with their text")
        if len(text) >= limits.TEXT_LENGTH:
            raise _refusal(
                item, f"may have lost the end of its text, of which {limits.TEXT_LENGTH:,} characters are kept"
            )
        extents = list(_extents(item, text, spans, "tokens" if unit == "tokens" else "characters"))
        n_spans += len(extents)
        n_cutting += sum(any(_is_inside_a_word(text, edge) for edge in extent) for extent in extents)
        tagged = _tagged(item, text, sorted(zip(extents, (span["label"] for span in spans), strict=True)), unit)
        file.write("".join(f"{token}\t{tag}\n" for token, tag in tagged).encode() + b"\n")
    if unit is None and n_cutting > n_spans / 2:
        raise InvalidInputError(
            "Most spans begin or end inside a word, so they may not count characters. Give the unit: characters, or "
            "tokens if spaces separate those in the items' text."
        )


def _evident_unit(items: FinalItems) -> str | None:
    """Return "tokens" if the own text of the first spans shows that they count those, as CoNLL files' do."""
    for item, spans in islice(items.regions(), _ITEMS_TRIED):
        quoting = [span for span in spans if "text" in span]
        if SpannedText(item.text or "").unit_of(quoting) == "tokens":
            return "tokens"
    return None


def _extents(item: FinalItem, text: str, spans: list[Region], unit: SpanUnit) -> Iterator[Extent]:
    """Yield the characters that each span covers."""
    spanned = SpannedText(text)
    for span in spans:
        extent = spanned.extent(span, unit)
        if extent is None:
            raise _refusal(item, f"has a span from {span['start']} to {span['end']}, which is no part of its text")
        if not spanned.holds(span, unit):
            found = quoted(text[slice(*extent)])
            raise _refusal(item, f"has the span {quoted(span['text'])} where its text has {found}")
        yield extent


def _is_inside_a_word(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()


def _tagged(item: FinalItem, text: str, spans: list[tuple[Extent, str]], unit: str | None) -> list[tuple[str, str]]:
    """Return the tokens with their tags. A token ends wherever a span begins or ends."""
    if any(later[0] < earlier[1] for (earlier, _), (later, _) in pairwise(spans)):
        raise _refusal(item, "has spans that overlap, but a token takes one tag. Settle it, or choose another format")
    pattern = WORD if unit == "tokens" else _TOKEN
    edges = sorted({0, len(text), *(edge for extent, _ in spans for edge in extent)})
    tokens = [token for start, end in pairwise(edges) for token in pattern.finditer(text, start, end)]
    starts = [token.start() for token in tokens]
    tags = ["O"] * len(tokens)
    for (start, end), label in spans:
        first = bisect_left(starts, start)
        for index in range(first, bisect_left(starts, end)):
            tags[index] = f"{'B' if index == first else 'I'}-{'_'.join(label.split())}"
    return [(token[0], tag) for token, tag in zip(tokens, tags, strict=True)]


def _refusal(item: FinalItem, cause: str) -> InvalidInputError:
    return InvalidInputError(f"CoNLL cannot be written: the item {quoted(item.name)} {cause}.")
