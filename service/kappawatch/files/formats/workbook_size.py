"""Measures a workbook from its XML, since calamine ends the process if it runs out of memory.

It allocates the whole rectangle up to the farthest cell, and a copy of a text for each cell that shows it.
"""

import re
import zipfile
from collections import Counter
from typing import NamedTuple

from kappawatch.files import limits
from kappawatch.files.formats.zip_members import read_member

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]*>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})""")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_SPACES = re.compile(rb"""text:c=["'](\d{1,18})""")


class _Size(NamedTuple):
    height: int
    width: int
    added_bytes: int  # of text that the XML does not spell out


def check_workbook(place: str, archive: zipfile.ZipFile, unpacked: limits.UnpackedBytes) -> None:
    """Refuse a sheet with a cell in a far corner, or whose texts are too large once each repeat is written out."""
    parts = [member for member in archive.infolist() if member.filename.endswith(".xml")]
    text_lengths = []
    for part in parts:
        if part.filename.lower() == "xl/sharedstrings.xml":
            text_lengths = _shared_text_lengths(read_member(archive, part))
    for part in parts:
        xml = read_member(archive, part)
        size = _open_document_size(xml) if part.filename == "content.xml" else _excel_size(xml, text_lengths)
        limits.check_cells(place, size.height, size.width)
        unpacked.add(place, size.added_bytes)


def _shared_text_lengths(xml: bytes) -> list[int]:
    """Return the length of each of Excel's shared texts, with its markup."""
    starts = [text.start() for text in _SHARED_TEXT.finditer(xml)]
    return [end - start for start, end in zip(starts, [*starts[1:], len(xml)], strict=False)]


def _excel_size(xml: bytes, text_lengths: list[int]) -> _Size:
    height, last = 0, b""
    for cell in _FILLED_CELL.finditer(xml):
        height = max(height, int(cell[2]))
        if (len(cell[1]), cell[1]) > (len(last), last):
            last = cell[1]
    width = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last.upper())))
    uses = Counter(int(use[1]) for use in _SHARED_TEXT_USE.finditer(xml))
    copies = sum(text_lengths[text] * (count - 1) for text, count in uses.items() if text < len(text_lengths))
    return _Size(height, width, copies)


def _open_document_size(xml: bytes) -> _Size:
    """Return the greatest height and width of any sheet. A row or cell can stand for any number of equal ones."""
    height = width = row = column = added_bytes = 0
    row_repeats = 1
    for tag in _OPEN_DOCUMENT_TAG.finditer(xml):
        repeats = int(match[1]) if (match := _REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row = 0
        elif tag[1] == b"table-row":
            row, column, row_repeats = row + repeats, 0, repeats
        else:
            column += repeats
            if b"value-type" in tag[2] or b"formula" in tag[2]:
                height, width = max(height, row), max(width, column)
                added_bytes += _added_by_cell(xml, tag, repeats * row_repeats)
    return _Size(height, width, added_bytes)


def _added_by_cell(xml: bytes, tag: re.Match[bytes], copies: int) -> int:
    """Return the bytes that a cell's repeats and its runs of spaces add to its XML."""
    following = _OPEN_DOCUMENT_TAG.search(xml, tag.end())
    end = following.start() if following else len(xml)
    spaces = sum(map(int, _SPACES.findall(xml, tag.end(), end)))
    return (end - tag.start()) * (copies - 1) + spaces * copies
