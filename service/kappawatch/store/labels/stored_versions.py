"""Reads the versions of some labels, lets the caller add and withdraw some, and writes back what changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import starmap
from operator import attrgetter

from sqlalchemy import Connection, bindparam, delete, select, update

from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import labels
from kappawatch.store.imports import journal
from kappawatch.store.labels import label_changes
from kappawatch.store.labels.versions import (
    LabelKey,
    Version,
    mark_current,
    pair_repeats,
    postdate_untimed,
    without_repeats,
)

_FIELDS = tuple(field.name for field in fields(Version))
_COLUMNS = tuple("spelling_id" if name == "raw_value_id" else name for name in _FIELDS)
_row = attrgetter(*_FIELDS)
_state = attrgetter("current", "withdrawn", "made_at")

_VERSIONS = select(*labels.c[_COLUMNS]).order_by(labels.c.id)
_OF_ITEMS = LookUp(_VERSIONS, labels.c.item_id)
_NEAR = LookUp(
    _VERSIONS.where(
        labels.c.rater_id.between(bindparam("first_rater"), bindparam("last_rater")),
        # The sum keeps the database from the indexes by question, which would lead it through all items.
        (labels.c.question_id + 0).between(bindparam("first_question"), bindparam("last_question")),
    ),
    labels.c.item_id,
)
_UPDATE = update(labels).where(labels.c.id == bindparam("label"))
_DELETE = delete(labels).where(labels.c.id == bindparam("label"))


class LabelVersions:
    """The versions on some items. The caller holds the project's lock."""

    def __init__(self, connection: Connection, item_ids: Iterable[int], *, only_for: Sequence[Version] = ()) -> None:
        """Read the versions. With `only_for`, those of labels other than theirs may be left out."""
        self._connection = connection
        self._versions: dict[LabelKey, list[Version]] = {}
        self._as_stored: dict[int | None, tuple[bool, bool, int | None]] = {}
        self._new: list[Version] = []
        self._handed_over: list[Version] = []
        self._step = journal.step_of(connection)  # None unless this transaction belongs to an import
        rows = _NEAR(connection, item_ids, **_id_ranges(only_for)) if only_for else _OF_ITEMS(connection, item_ids)
        for version in starmap(Version, rows):
            self._versions.setdefault(version.key, []).append(version)
            self._as_stored[version.id] = _state(version)

    def __iter__(self) -> Iterator[Version]:
        """Yield every version. Set `withdrawn` on one to take it out of force, or to put it back."""
        return (version for versions in self._versions.values() for version in versions)

    def add(self, incoming: Iterable[Version]) -> int:
        """Add the versions that are no repeat, and return their number."""
        by_key = defaultdict(list)
        for version in incoming:
            by_key[version.key].append(version)
        added = []
        for key, versions in by_key.items():
            stored = self._versions.setdefault(key, [])
            fresh = versions
            if stored or len(versions) > 1:  # a lone new label, the usual case, needs neither
                fresh = without_repeats(stored, versions)
                postdate_untimed(stored, fresh)
            if stored and len(fresh) < len(versions):
                self._note_repeats(stored, versions, fresh)
            if self._step:
                fresh = self._step.take(stored, versions, fresh)
            stored += fresh
            added += fresh
        self._new += added
        return len(added)

    def _note_repeats(self, stored: list[Version], incoming: list[Version], fresh: list[Version]) -> None:
        """See to it that a label which is sent again outlasts the undo of the import that brought it."""
        for original, version in pair_repeats(stored, incoming, fresh):
            if original.import_step is None or original.annotation_id is not None:
                continue
            if self._step:
                self._step.note_repeat(original, version)
            else:
                self.hand_over(original, step=None, file=None)

    def hand_over(self, version: Version, step: int | None, file: int | None) -> None:
        """Assign a stored version to another import step and file, or with None to no import."""
        version.import_step = step
        version.import_file = file
        self._handed_over.append(version)

    def remove(self, versions: Sequence[Version], made_at: Mapping[int | None, int | None]) -> None:
        """Delete stored versions, as if they had never come. `made_at` is what others had before they came, by id."""
        for version in versions:
            others = [each for each in self._versions[version.key] if each is not version]
            self._versions[version.key] = others
            was_first = all(other.time >= version.time for other in others)
            for other in others:
                # `mark_current` has passed the time of the first version on to later ones.
                if was_first and other.made_at == version.made_at and other.annotation_id is None:
                    other.made_at = made_at.get(other.id, other.labeled_at)
        if versions:
            self._connection.execute(_DELETE, [{"label": version.id} for version in versions])

    def save(self) -> set[int]:
        """Write back the versions, and return the changed questions' ids. Call it once; then raise the revision."""
        for versions in self._versions.values():
            if len(versions) == 1:  # by far the usual case
                versions[0].current = not versions[0].withdrawn and versions[0].raw_value_id is not None
            elif versions:
                mark_current(versions)
        stored = (version for version in self if version.id is not None) if self._as_stored else ()
        changed = [version for version in stored if _state(version) != self._as_stored[version.id]]
        self._update(changed)
        self._update_import_steps()
        if self._step:
            self._note_earlier_made_at(self._step, changed)
        self._insert_new()
        self._note_withdrawals(changed)
        return {version.question_id for version in (*self._new, *changed)}

    def _insert_new(self) -> None:
        """Insert the new versions. Most columns have one value in a whole batch, which the driver is given once."""
        if not self._new:
            return
        same, varying = {}, {}
        for name, values in zip(_COLUMNS, zip(*map(_row, self._new), strict=True), strict=True):
            if values.count(values[0]) < len(values):
                varying[name] = values
            elif values[0] is not None:
                same[name] = values[0]
        rows = list(zip(*varying.values(), strict=True)) if varying else [()] * len(self._new)
        insert_many(self._connection, labels, list(varying), rows, same)

    def _note_withdrawals(self, changed: list[Version]) -> None:
        """Record the changes that no new version gives away."""
        if changed:
            renewed = {(version.question_id, version.item_id) for version in self._new}
            places = {(version.question_id, version.item_id) for version in changed}
            label_changes.note_withdrawals(self._connection, places - renewed)

    def _update(self, changed: list[Version]) -> None:
        rows = [
            {"label": v.id, "current": v.current, "withdrawn": v.withdrawn, "made_at": v.made_at}
            for v in sorted(changed, key=attrgetter("current"))  # only one may be current, so the old one goes first
        ]
        if rows:
            self._connection.execute(_UPDATE, rows)

    def _update_import_steps(self) -> None:
        rows = [{"label": v.id, "import_step": v.import_step, "import_file": v.import_file} for v in self._handed_over]
        if rows:
            self._connection.execute(_UPDATE, rows)

    def _note_earlier_made_at(self, step: journal.Step, changed: list[Version]) -> None:
        """Record the times of making that this step changes, for its undo."""
        for version in changed:
            _, _, made_at = self._as_stored[version.id]
            if version.made_at != made_at:
                step.made_at[version.id] = made_at


def _id_ranges(versions: Sequence[Version]) -> dict[str, int]:
    """Return the bounds of `_NEAR`. They spare a batch for one question or model the labels of all the others."""
    rater_ids = {version.rater_id for version in versions}
    question_ids = {version.question_id for version in versions}
    return {
        "first_rater": min(rater_ids),
        "last_rater": max(rater_ids),
        "first_question": min(question_ids),
        "last_question": max(question_ids),
    }
