"""Which version of a label counts. Plain logic, with no SQL."""

from dataclasses import dataclass

# The ids of the question, item and rater, and whether it is an adjudication, and whether a retest.
LabelKey = tuple[int, int, int, bool, bool]
_DAY = 86_400 * 10**6


@dataclass(slots=True)
class Version:
    """A row of `labels`. Times are microseconds since 1970."""

    question_id: int
    item_id: int
    rater_id: int
    adjudication: bool  # part of the key, so that settling a dispute never replaces the rater's own answer
    raw_value_id: int | None  # the column `spelling_id`; None retracts
    labeled_at: int | None  # the source's time of this version
    received_at: int
    made_at: int | None  # when the label was first made; None where it came in bulk without a time
    entered_by: int | None = None  # the rater who entered the value, if someone else: a reviewer, or gold's author
    annotation_id: int | None = None
    withdrawn: bool = False  # its annotation has been deleted or changed
    current: bool = False
    id: int | None = None
    import_step: int | None = None  # while only imports have brought it; see `store.imports.journal`
    import_file: int | None = None  # then also a code for the name of its file
    retest: bool = False  # part of the key too, so that a blind second answer is kept beside the first

    @property
    def key(self) -> LabelKey:
        return self.question_id, self.item_id, self.rater_id, self.adjudication, self.retest

    @property
    def time(self) -> int:
        """The source's time of this version, or else that of its arrival."""
        return self.received_at if self.labeled_at is None else self.labeled_at


def newest(versions: list[Version]) -> Version | None:
    """Return the version in force, among one label's versions in the order of arrival. It may be a retraction.

    A rater's own version wins over any that someone else entered. None is returned if all have been withdrawn.
    """
    if len(versions) == 1 and not versions[0].withdrawn:  # by far the usual case
        return versions[0]
    candidates = [version for version in versions if not version.withdrawn]
    own = [version for version in candidates if version.entered_by is None]
    return max(reversed(own or candidates), key=lambda version: version.time, default=None)


def without_repeats(stored: list[Version], incoming: list[Version]) -> list[Version]:
    """Return those of one batch's versions of a label that repeat neither a stored one nor each other."""
    if _is_plain_repeat(stored, incoming):
        return []
    seen = {_identity(version) for version in stored}
    # Read backwards, so that a version that stands twice in the batch keeps its last place.
    timed = {_identity(version): version for version in reversed(incoming) if version.labeled_at is not None}
    fresh = [version for identity, version in reversed(timed.items()) if identity not in seen]
    fresh += _changed_back(stored + fresh, incoming)
    untimed = [version for version in incoming if version.labeled_at is None]
    if untimed and not _is_in_force(untimed[-1].raw_value_id, stored + fresh):
        fresh += untimed
    return fresh


def postdate_untimed(stored: list[Version], fresh: list[Version]) -> None:
    """Raise `received_at` of the fresh versions without a time, so that they win even over a clock that runs ahead."""
    untimed = [version for version in fresh if version.labeled_at is None]
    if untimed:
        latest = max(version.time for version in stored + fresh)
        for version in untimed:
            version.received_at = latest


def _is_in_force(raw_value_id: int | None, versions: list[Version]) -> bool:
    """Return whether the label has this value already, which is the only sign that an untimed version is a repeat."""
    in_force = newest(versions)
    if in_force is None or _from_export(in_force):
        return False
    return in_force.raw_value_id == raw_value_id


def _is_plain_repeat(stored: list[Version], incoming: list[Version]) -> bool:
    """Return whether a label's only version came once more, as most do when a file has grown. This only saves time."""
    return len(stored) == len(incoming) == 1 and _identity(stored[0]) == _identity(incoming[0])


def _changed_back(known: list[Version], incoming: list[Version]) -> list[Version]:
    """Return the batch's last version of each date on which the label had that value before, and another since.

    A date alone reads as midnight, and cannot order the edits of one day. Their arrival does.
    """
    last_of_date = {
        version.labeled_at: version
        for version in incoming
        if version.labeled_at is not None and version.labeled_at % _DAY == 0 and version.annotation_id is None
    }
    changed_back = []
    for date, version in last_of_date.items():
        that_day = [
            other
            for other in known
            if other.labeled_at == date and other.annotation_id is None and other.entered_by == version.entered_by
        ]
        if that_day[-1].raw_value_id != version.raw_value_id:
            changed_back.append(version)
    return changed_back


def pair_repeats(stored: list[Version], incoming: list[Version], fresh: list[Version]) -> list[tuple[Version, Version]]:
    """Return each stored version that stands for an incoming one, with that one. `fresh` are those to be stored."""
    if _is_plain_repeat(stored, incoming):
        return [(stored[0], incoming[0])]
    by_identity = {_identity(version): version for version in stored}
    in_force = newest(stored + fresh)
    kept = set(map(id, fresh))
    pairs = []
    for version in incoming:
        if id(version) in kept:
            continue
        original = in_force if version.labeled_at is None else by_identity.get(_identity(version))
        if original and original.id is not None:
            pairs.append((original, version))
    return pairs


def mark_current(versions: list[Version]) -> None:
    """Mark the version in force as current unless it retracts, and give it the time when the label was first made."""
    winner = newest(versions)
    for version in versions:
        version.current = version is winner and version.raw_value_id is not None
    if winner:
        answers = (version for version in versions if not version.withdrawn and version.raw_value_id is not None)
        winner.made_at = min(answers, key=lambda version: version.time, default=winner).made_at


def _from_export(version: Version) -> bool:
    """Return whether an import's undo would remove the version with its annotation, so that nothing may rest on it."""
    return version.annotation_id is not None and version.import_step is not None


def _identity(version: Version) -> tuple[int | None, ...]:
    return version.labeled_at, version.raw_value_id, version.annotation_id, version.entered_by
