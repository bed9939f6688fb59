"""Finds names in users' text, in any script, and replaces them by dots."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

DOT = "•"
_Kind = Literal["word", "number", "letter"]
_KIND_BY_CATEGORY: dict[str, _Kind] = {
    "Lu": "word", "Ll": "word", "Lt": "word", "Nd": "number", "Lo": "letter", "Lm": "letter",
}  # fmt: skip


class _Piece(NamedTuple):
    """A word, a number, or one letter of a script without capitals, since such scripts often have no spaces."""

    start: int
    end: int
    kind: _Kind


class NameMask:
    """Masks names whatever their case and accents, and whatever separates their parts."""

    def __init__(self, names: Iterable[str]) -> None:
        spellings = (_spelling(name, _pieces(name)) for name in names)
        self._names = set(filter(None, spellings))
        self._lengths_by_first: dict[str, set[int]] = defaultdict(set)
        for name in self._names:
            self._lengths_by_first[name[0]].add(len(name))

    def apply(self, text: str) -> str:
        """Return the text with dots for the names. Its length stays, since spans point into an item's text."""
        pieces = _pieces(text)
        spelling = _spelling(text, pieces)
        characters = list(text)
        for position, first in enumerate(spelling):
            for length in self._lengths_by_first.get(first, ()):
                if spelling[position : position + length] in self._names:
                    for start, end, _ in pieces[position : position + length]:
                        characters[start:end] = DOT * (end - start)
        return "".join(characters)


def words_in(name: str) -> Iterator[str]:
    """Yield each run of letters, with their accents and vowel signs."""
    for is_word, run in groupby(name, key=lambda character: unicodedata.category(character)[0] in "LM"):
        if is_word:
            yield "".join(run)


def _pieces(text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    for position, character in enumerate(text):
        category = unicodedata.category(character)
        kind_before = pieces[-1].kind if pieces and pieces[-1].end == position else None
        kind = _KIND_BY_CATEGORY.get(category)
        is_accent = category.startswith("M")
        if kind_before and (is_accent or (kind == kind_before and kind != "letter")):
            pieces[-1] = _Piece(pieces[-1].start, position + 1, kind_before)
        elif kind:
            pieces.append(_Piece(position, position + 1, kind))
    return pieces


def _spelling(text: str, pieces: Iterable[_Piece]) -> tuple[str, ...]:
    """Return the pieces in the form in which they are compared."""
    return tuple(_folded(text[start:end]) for start, end, _ in pieces)


def _folded(word: str) -> str:
    apart = unicodedata.normalize("NFKD", word.casefold())
    return "".join(character for character in apart if not unicodedata.combining(character))
