"""Knows a coder's file under the name that a browser or a file manager gives to a copy of it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.values import folded
from kappawatch.files.reader import Reading

_COPY = "copy|kopie|copie|copia|cópia|kopia|kopi|копия|コピー|副本|복사본"
_MARKS = (
    r"\s*\(\d{1,3}\)$",  # Ann (1)
    rf"(?:[\s_-]+|の)(?:{_COPY})(?:[ _]?\d{{1,3}})?$",  # Ann - Copy, Ann copy 2
    rf"\s*\((?:another |\d+\w\w )?(?:{_COPY})(?: \d+)?\)$",  # Ann (copy), Ann (3rd copy)
    rf"^(?:{_COPY})(?: \(\d+\))? (?:of|von|van|de|di) ",  # Copy of Ann
)
_MARK = re.compile("|".join(_MARKS))
_NUMBERED_RATER = re.compile(r"(?:coder|rater|annotator|labell?er|reviewer|judge|worker|expert) ?\(\d+\)")


def original(name: str) -> str:
    """Return a name without any mark of a copy, in the form in which names are compared."""
    return list(_unmarked(name))[-1]


def _unmarked(name: str) -> Iterator[str]:
    """Yield the name, and then what is left of it as each mark of a copy is taken off."""
    name = " ".join(folded(name).split())
    yield name
    while (shorter := _MARK.sub("", name, count=1).strip()) and shorter != name:
        name = shorter
        yield name


class KnownRaters:
    """A project's raters, to be found by the names of their files."""

    def __init__(self, raters: Collection[str]) -> None:
        self._by_key = {next(_unmarked(rater)): rater for rater in raters}
        self._by_original: dict[str, list[str]] = {}
        for key, rater in self._by_key.items():
            if not _NUMBERED_RATER.fullmatch(key):
                self._by_original.setdefault(original(rater), []).append(rater)

    def find(self, name: str) -> str | None:
        """Return the rater of this name, or the one whose name is the same but for marks of a copy. None if unclear."""
        if known := next((self._by_key[key] for key in _unmarked(name) if key in self._by_key), None):
            return known
        alike = self.alike(name)
        return alike[0] if len(alike) == 1 and original(name) == next(_unmarked(name)) else None

    def is_alias(self, name: str) -> bool:
        """Return whether the name is no rater's own, but stands for one."""
        return next(_unmarked(name)) not in self._by_key and self.find(name) is not None

    def alike(self, name: str) -> list[str]:
        """Return the raters whose names differ from this one only by marks of copies."""
        return self._by_original.get(original(name), [])


def under_known_names(reading: Reading, known_raters: KnownRaters) -> Reading:
    """Return the reading with a copy's labels given to the known rater. Raises if it is unclear whose a file is."""
    coders = {table.rater: table for table in reading.tables if table.rater}
    renamed: dict[str, str] = {}
    taken: dict[str, str] = {}
    for name, table in coders.items():
        rater = known_raters.find(name)
        if rater is None and (alike := known_raters.alike(name)) and not any(each in coders for each in alike):
            raise InvalidInputError(
                f'{table} could be a copy of the work of "{alike[0]}", or another rater\'s. Say whose it is with '
                "--rater-name."
            )
        if (other := taken.setdefault(rater or name, name)) != name:
            raise InvalidInputError(
                f'{table} and {coders[other]} both seem to be by "{rater}". Leave out the older one.'
            )
        if rater and known_raters.is_alias(name):
            renamed[name] = rater
    _check_no_copy_beside_its_original(reading, known_raters)
    if not renamed:
        return reading
    spaced = {" ".join(name.split()): rater for name, rater in renamed.items()} | renamed
    return replace(
        reading,
        events=[e._replace(rater=spaced[e.rater]) if e.rater in spaced else e for e in reading.events],
        roles={name: role for name, role in reading.roles.items() if name not in spaced},
        teams={spaced.get(name, name): team for name, team in reading.teams.items()},
        tables=[replace(t, rater=renamed[t.rater]) if t.rater in renamed else t for t in reading.tables],
        notes=[
            *reading.notes,
            *(
                f'{coders[name]} was taken for a copy of the file of "{rater}". If it is another rater\'s, say '
                "--rater-name."
                for name, rater in renamed.items()
            ),
        ],
    )


def _check_no_copy_beside_its_original(reading: Reading, known_raters: KnownRaters) -> None:
    coders = {next(_unmarked(table.rater)): table for table in reading.tables if table.rater}
    for name, table in coders.items():
        first = next((coders[key] for key in list(_unmarked(name))[1:] if key in coders), None)
        if first and known_raters.find(name) is None:
            raise InvalidInputError(
                f"{table} seems to be a copy of {first}. Leave out the older one, or name each file for its coder."
            )
