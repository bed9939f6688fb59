"""Opens the files of regions that are no tables. Those that hold one item each are taken together, by folder."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from kappawatch.files import limits
from kappawatch.files.tables import InputFile, Records, TableSource

DocumentFormat = Literal["brat", "conll", "voc", "cvat"]

_CONLL_SUFFIXES = (".conll", ".conll03", ".conll2003", ".bio", ".iob", ".iob1", ".iob2", ".bioes", ".bilou")
_MAYBE_CONLL_SUFFIXES = (".txt", ".tsv")
SUFFIXES = (".ann", ".xml", ".txt", *_CONLL_SUFFIXES)

CONLL_TAG = re.compile(r"O|[BIESLU]-\S.*")
CONLL_COMMENT = re.compile(r"#\s*\S+\s*=.*|-DOCSTART-.*")  # a token may be a # too
_SAMPLE_BYTES = 2**16


@dataclass(eq=False)
class Documents(Records):
    """One file or one folder's files, with a record for each: its `source`, and its `text` or its XML's `root`."""

    format: DocumentFormat


def open_documents(
    files: Sequence[InputFile], decode: Callable[[InputFile], str]
) -> tuple[list[Documents], list[InputFile]]:
    """Return the documents among the files, and the other files."""
    n_tags = sum(file.content.count(b"<") for file in files if _suffix(file) == ".xml")
    limits.check_total(n_tags, limits.XML_TAGS, "XML tags")
    brat_names = {file.name[:-4] for file in files if _suffix(file) == ".ann"}
    brat_texts = {file.name[:-4]: file for file in files if _suffix(file) == ".txt" and file.name[:-4] in brat_names}
    brat_folders = {TableSource(name).path.parent for name in brat_names}
    opened: defaultdict[tuple[DocumentFormat, str], list[dict[str, Any]]] = defaultdict(list)
    others = []
    for file in files:
        source, suffix = TableSource(file.name), _suffix(file)
        folder = str(source.path.parent)
        if suffix == ".ann":
            text = brat_texts.get(file.name[:-4])
            record = {"source": source, "text": decode(file), "item_text": decode(text) if text else None}
            opened["brat", folder].append(record)
        elif suffix == ".xml":
            root = _read_xml(source, file.content)
            key: tuple[DocumentFormat, str] = ("voc", folder) if root.tag == "annotation" else ("cvat", file.name)
            opened[key].append({"source": source, "root": root})
        elif suffix == ".txt" and source.path.parent in brat_folders:
            continue
        elif suffix in _CONLL_SUFFIXES or (suffix in _MAYBE_CONLL_SUFFIXES and _looks_like_conll(file.content)):
            opened["conll", file.name].append({"source": source, "text": decode(file)})
        else:
            others.append(file)
    return [
        Documents(TableSource(name), records, range(1, len(records) + 1), kind)
        for (kind, name), records in opened.items()
    ], others


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. `str.splitlines` would also break at characters that a token may hold."""
    return enumerate(re.split(r"\r\n|\r|\n", text), 1)


def _suffix(file: InputFile) -> str:
    return TableSource(file.name).path.suffix.lower()


def _read_xml(source: TableSource, content: bytes) -> Element:
    try:
        root: Element = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise source.error("declares XML entities, which are not read.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise source.error(f"is not valid XML: {error}.") from None
    if root.tag not in ("annotation", "annotations"):
        raise source.error("of .xml files, only Pascal VOC and CVAT's are read. Save it as CSV, xlsx, Parquet or JSON.")
    return root


def _looks_like_conll(content: bytes) -> bool:
    """Say whether a file starts with sentences in which every line is a token and then a tag."""
    text = content[:_SAMPLE_BYTES].decode("utf-8-sig", errors="replace")
    lines = [line.strip() for _, line in numbered_lines(text)]
    if len(content) > _SAMPLE_BYTES:
        lines.pop()  # it may be cut
    rows = [line.split() for line in lines if line and not CONLL_COMMENT.fullmatch(line)]
    if not any(row[-1] == "O" for row in rows) or not all(
        len(row) > 1 and CONLL_TAG.fullmatch(row[-1]) for row in rows
    ):
        return False
    # A table without a header may have such labels too, but it has no empty lines between sentences.
    return "" in lines[:-1] or all(len(row) == 2 for row in rows)
