"""Names the rater of each file or folder of regions from its path."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from kappawatch.files.codebook import Context
from kappawatch.files.formats.documents import Documents
from kappawatch.files.mapping import TableMapping
from kappawatch.files.tables import Records, Table

_Opened = TypeVar("_Opened", bound=Records | Table)
_Path = tuple[str, ...]

# Tools call their files and folders so, whoever did the work.
_NOBODY = re.compile(
    r"[./]*|_?annotations?(?:\.coco)?|instances(?:_\w+)?|default|result|labels?|export|data|brat|voc(?:devkit|\d{4})?|"
    r"coco|cvat|conll|xmls?|train|dev|test|val(?:id)?",
    re.IGNORECASE,
)


def with_raters(found: dict[_Opened, TableMapping], context: Context) -> dict[_Opened, TableMapping]:
    """Return the mappings, each with its rater's name.

    Where a rater has several files or folders, `item_prefix` is the path below the rater's.
    """
    paths = list(map(_path, found))
    if stated := context.options.rater_name:
        shared = _shared_length(paths)
        owners = [(stated, path[shared:]) for path in paths]
    else:
        owners = _owners(paths)
    has_several = max(Counter(name for name, _ in owners).values(), default=0) > 1
    mappings = {}
    for (opened, mapping), (name, below) in zip(found.items(), owners, strict=True):
        if not name:
            raise opened.source.error(
                "does not say who did the work. Give each rater a file or a folder with their name (upload folders as "
                "a zip), or say --rater-name."
            )
        prefix = "".join(f"{part}/" for part in below) if has_several else ""
        mappings[opened] = mapping.updated(rater_name=name, item_prefix=prefix)
    return mappings


def _path(opened: Records | Table) -> _Path:
    """Return the names of the folders, zips, file and sheet, without their suffixes."""
    source = opened.source
    is_folder = isinstance(opened, Documents) and opened.format in ("brat", "voc")
    path = source.path if is_folder else source.path.parent / source.path.stem
    names = tuple(part.removesuffix(".zip") for part in path.parts)
    return (*names, source.sheet) if source.sheet and not re.fullmatch(r"\D+ ?1", source.sheet) else names


def _shared_length(paths: Sequence[_Path]) -> int:
    differs = (len(set(names)) > 1 for names in zip(*paths, strict=False))
    return next((index for index, each in enumerate(differs) if each), min(map(len, paths), default=0))


def _owners(paths: Sequence[_Path]) -> list[tuple[str, _Path]]:
    """Return each path's rater and what follows them in it.

    The rater is the last name in the path. Names that several folders hold are those of documents, so the rater is then
    further up.
    """
    candidates = [[index for index, name in enumerate(path) if not _NOBODY.fullmatch(name)] for path in paths]
    ends = [0] * len(paths)
    for depth in range(1, max(map(len, candidates), default=0) + 1):
        ends = [own[max(len(own) - depth, 0)] + 1 if own else 0 for own in candidates]
        owners = {path[:end] for path, end in zip(paths, ends, strict=True)}
        if len({owner[-1:] for owner in owners}) == len(owners):
            break
    return [(path[end - 1] if end else "", path[end:]) for path, end in zip(paths, ends, strict=True)]
