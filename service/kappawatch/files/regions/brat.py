"""brat's standoff format: a `.ann` file for each document, beside its text."""

import re
from typing import Any

from kappawatch.files.entries import Part
from kappawatch.files.formats.documents import Documents, numbered_lines
from kappawatch.files.mapping import TableMapping
from kappawatch.files.regions.answers import FoundRegion, RaterWork
from kappawatch.files.tables import TableSource

_SPAN = re.compile(r"T\S*\s+(?P<label>\S+) (?P<offsets>\d{1,15} \d{1,15}(?:;\d{1,15} \d{1,15})*)(?:[\t ](?P<text>.*))?")
_OTHER_LINE = re.compile(r"([RE*AMN#])\S*\s.*")
_NOT_SCORED = {"R": "relations", "*": "relations", "E": "events", "A": "attributes", "M": "attributes", "N": "links"}


def read_folders(folders: list[tuple[Documents, TableMapping]]) -> list[Part]:
    """Return a part for each folder."""
    _check_same_texts(folders)
    return [_read_folder(folder, mapping) for folder, mapping in folders]


def _read_folder(folder: Documents, mapping: TableMapping) -> Part:
    work = RaterWork(TableSource(folder.source.file, unit="document"), mapping, "brat")
    for document, number in zip(folder.objects, folder.lines, strict=True):
        source = document["source"]
        found = []
        for line, text in numbered_lines(document["text"]):
            if span := _SPAN.fullmatch(text.lstrip()):
                found += [FoundRegion(piece, f"{source}, line {line}") for piece in _pieces(span)]
            elif other := _OTHER_LINE.fullmatch(text.lstrip()):
                if other[1] in _NOT_SCORED:
                    work.left_out[_NOT_SCORED[other[1]]] += 1
            elif text.strip():
                raise source.error('is no line of a brat file, such as "T1<tab>Person 0 3<tab>Ann".', line)
        work.add(source.path.stem, found, number, document["item_text"])
    return work.part()


def _pieces(span: re.Match[str]) -> list[dict[str, Any]]:
    """Return a span for each piece of an annotation, which may have gaps. Its text joins the pieces with a space."""
    pieces = []
    text = span["text"] or ""
    for offsets in span["offsets"].split(";"):
        start, end = map(int, offsets.split())
        pieces.append({"label": span["label"], "start": start, "end": end, "text": text[: end - start]})
        text = text[end - start + 1 :]
    return pieces


def _check_same_texts(folders: list[tuple[Documents, TableMapping]]) -> None:
    """Refuse a document whose text differs between raters, since their offsets then mean different things."""
    first: dict[str, tuple[TableSource, str]] = {}
    for folder, mapping in folders:
        for document in folder.objects:
            if document["item_text"] is None:
                continue
            source, text = document["source"], document["item_text"].rstrip()
            first_source, first_text = first.setdefault(mapping.item_prefix + source.path.stem, (source, text))
            if text != first_text:
                raise source.error(
                    f"its .txt file differs from that of {first_source}, if only in line endings, so their spans "
                    "cannot be compared."
                )
