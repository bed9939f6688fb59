"""CoNLL files: a token on each line with its tag last, and an empty line after each sentence.

A sentence is an item, and its spans count tokens.
"""

import hashlib
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple
from unicodedata import normalize

from kappawatch.domain.quoting import quoted
from kappawatch.files.entries import Part
from kappawatch.files.formats.documents import CONLL_COMMENT, CONLL_TAG, Documents, numbered_lines
from kappawatch.files.mapping import TableMapping
from kappawatch.files.regions.answers import FoundRegion, RaterWork
from kappawatch.files.tables import TableSource

_STARTS = "BSU"
_ENDS = "ELSU"


class _Token(NamedTuple):
    line: int
    text: str
    tag: str
    second_cell: str


_Sentence = list[_Token]


def read_files(files: list[tuple[Documents, TableMapping]]) -> list[Part]:
    """Return a part for each file. Refuse files whose tokens do not line up."""
    longest: dict[str, tuple[TableSource, list[_Sentence]]] = {}  # by document
    parts = []
    for file, mapping in files:
        source = file.source
        if len(file.objects) > 1:
            raise source.error("was given twice. Name each file for its rater, or upload their folders as a zip.")
        sentences = _without_numbers(list(_sentences(source, file.objects[0]["text"])))
        if not sentences:
            raise source.error("holds no tokens.")
        other_source, others = longest.setdefault(mapping.item_prefix, (source, sentences))
        _check_lined_up(source, sentences, other_source, others)
        if len(sentences) > len(others):
            longest[mapping.item_prefix] = source, sentences
        work = RaterWork(source, mapping, "CoNLL")
        if len(sentences) != len(others):
            work.notes.append(
                f"{source} has {len(sentences):,} sentences and {other_source} has {len(others):,}. Those that a file "
                "lacks at its end are missing."
            )
        for number, sentence in enumerate(sentences, 1):
            text = " ".join(token.text for token in sentence)
            work.add(_item_name(number, sentence), list(_spans(source, sentence)), sentence[0].line, text)
        parts.append(work.part())
    return parts


def _sentences(source: TableSource, text: str) -> Iterator[_Sentence]:
    sentence: _Sentence = []
    for line, content in numbered_lines(normalize("NFC", text)):
        content = content.strip(" \t")
        cells = re.split(r"\t+" if "\t" in content else " +", content)
        tag = cells[-1].strip()
        is_token = len(cells) > 1 and bool(CONLL_TAG.fullmatch(tag)) and not content.startswith("-DOCSTART-")
        if is_token:
            sentence.append(_Token(line, cells[0].strip(), tag, cells[1].strip()))
        elif content.strip() and not (CONLL_COMMENT.fullmatch(content) or content.startswith("# ")):
            raise source.error(f"{quoted(content)} must be a token and then a tag, such as O, B-PER or I-PER.", line)
        elif sentence:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _without_numbers(sentences: list[_Sentence]) -> list[_Sentence]:
    """Return the sentences with each token's second cell as its text, if the first only counts the tokens."""
    is_numbered = all(token.text == str(place) for each in sentences for place, token in enumerate(each, 1))
    if not is_numbered:
        return sentences
    return [[token._replace(text=token.second_cell) for token in sentence] for sentence in sentences]


def _spans(source: TableSource, sentence: _Sentence) -> Iterator[FoundRegion]:
    """Yield the sentence's spans. One rule reads BIO, IOB1, IO, BIOES and BILOU."""
    start = None
    for index, token in enumerate(sentence):
        if token.tag == "O":
            continue
        start = index if start is None else start
        following = sentence[index + 1].tag if index + 1 < len(sentence) else "O"
        if token.tag[0] in _ENDS or following[0] in _STARTS or following[2:] != token.tag[2:]:
            text = " ".join(each.text for each in sentence[start : index + 1])
            span = {"label": token.tag[2:], "start": start, "end": index + 1, "text": text}
            yield FoundRegion(span, f"{source}, line {token.line}")
            start = None


def _item_name(number: int, sentence: _Sentence) -> str:
    """Return a name that holds a digest of the tokens, so that a later import of other sentences replaces none."""
    tokens = "\n".join(token.text for token in sentence)
    return f"sentence {number} ({hashlib.sha256(tokens.encode(errors='replace')).hexdigest()[:8]})"


def _check_lined_up(
    source: TableSource, own: list[_Sentence], other_source: TableSource, others: list[_Sentence]
) -> None:
    for sentence, other_sentence in zip(own, others, strict=False):
        for token, other in zip_longest(sentence, other_sentence):
            if token and other and token.text == other.text:
                continue
            line, shown = _shown(token, sentence)
            other_line, other_shown = _shown(other, other_sentence)
            raise source.error(
                f"has {shown} where {other_source}, line {other_line}, has {other_shown}. The raters' tokens must line "
                "up. If the files are different documents, put each rater's in a folder with their name.",
                line,
            )


def _shown(token: _Token | None, sentence: _Sentence) -> tuple[int, str]:
    return (token.line, quoted(token.text)) if token else (sentence[-1].line + 1, "the end of a sentence")
