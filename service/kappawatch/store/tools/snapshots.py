"""Whose answer each value of an annotation is. Plain logic, with no SQL.

A tool sends an annotation whole, and names only who saved it last. Comparing each snapshot with the one before shows
who changed what. All snapshots are kept, so the outcome does not depend on the order in which they arrived.
"""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

# Takes the ids of a question and a raw value. Says whether the declaration allows it; None if it is not scored.
Fits = Callable[[int, int], bool | None]


class Rewrite(NamedTuple):
    """A value that changed while its snapshot's time stayed, as in a bulk rename of a label."""

    question_id: int
    old: int
    new: int


class Snapshot(NamedTuple):
    """An annotation as it was saved at one time. `domain.annotations.Annotation` explains the flags."""

    time: int
    answers: dict[int, int | None]  # the raw value's id by the question's
    editor_id: int | None = None
    gold: bool = False
    copied: bool = False
    partial: bool = False
    submitted: bool | None = None  # None where 0.1.0 stored it, which did not tell a skip from an empty annotation
    has_parent: bool = False
    listed: bool = False  # the tool's API has confirmed its values
    rewrites: tuple[Rewrite, ...] = ()


class AnnotationAnswer(NamedTuple):
    """One value that was given to one question in an annotation."""

    question_id: int
    raw_value_id: int | None
    time: int
    entered_by: int | None
    current: bool  # no later snapshot has replaced it


def load(text: str) -> list[Snapshot]:
    loaded = (Snapshot(time, dict(answers), *rest) for time, answers, *rest in json.loads(text))
    return [each._replace(rewrites=tuple(Rewrite(*rewrite) for rewrite in each.rewrites)) for each in loaded]


def dump(snapshots: Sequence[Snapshot]) -> str:
    rows = [(time, sorted(answers.items()), *rest) for time, answers, *rest in snapshots]
    return json.dumps(rows, separators=(",", ":"))


def merged(stored: list[Snapshot], new: Snapshot, fits: Fits, *, exported: bool = False) -> list[Snapshot]:
    """Return the snapshots in order of time. `new` is joined with its twin, the stored one of the same time."""
    twin = next((snapshot for snapshot in stored if snapshot.time == new.time), None)
    if twin is None:
        return sorted([*stored, new], key=attrgetter("time"))
    joined = _joined(twin, new)
    answers, rewrites = dict(joined.answers), []
    for question_id, old in twin.answers.items():
        value = new.answers.get(question_id)
        if old is None or value is None or old == value:
            continue
        if twin.partial != new.partial and fits(question_id, old) is None:
            continue  # a row export spells regions and texts in its own way
        rewrite = Rewrite(question_id, old, value)
        # A webhook is sent on saving, so it is older than any rewrite.
        if new.listed or (exported and not _is_outdated(rewrite, twin, fits)):
            answers[question_id] = value
            rewrites.append(rewrite)
        else:
            answers[question_id] = old
    earlier = [_rewritten(snapshot, rewrites) for snapshot in stored if snapshot.time < new.time]
    later = [snapshot for snapshot in stored if snapshot.time > new.time]
    return [*earlier, joined._replace(answers=answers, rewrites=(*twin.rewrites, *rewrites)), *later]


def refilled(stored: list[Snapshot], new: Snapshot, question_ids: Collection[int]) -> list[Snapshot]:
    """Return the snapshots, with the twin of `new` given the answers that it lacks to these questions."""
    given = {question: value for question, value in new.answers.items() if question in question_ids}
    return [each._replace(answers=given | each.answers) if each.time == new.time else each for each in stored]


def replaced(stored: list[Snapshot], new: Snapshot) -> list[Snapshot]:
    """Return the snapshots in order of time, with `new` in the place of its twin."""
    return sorted([*(snapshot for snapshot in stored if snapshot.time != new.time), new], key=attrgetter("time"))


def _joined(twin: Snapshot, new: Snapshot) -> Snapshot:
    """Return what two snapshots of one time say between them, apart from the values in which they differ."""
    if new.partial:
        joined = twin._replace(answers=new.answers | twin.answers) if twin.partial else twin
    elif twin.partial:
        joined = new
    else:
        # Marking another annotation as ground truth takes the flag from this one, and leaves its time as it was.
        joined = twin._replace(gold=twin.gold and new.gold, answers=new.answers if new.listed else twin.answers)
    return joined._replace(
        submitted=new.submitted if joined.submitted is None else joined.submitted,
        has_parent=twin.has_parent or new.has_parent,  # deleting the parent clears the field
        listed=twin.listed or new.listed,
    )


def _is_outdated(rewrite: Rewrite, twin: Snapshot, fits: Fits) -> bool:
    """Return whether the value that an export would write is the older one. An export does not tell its age."""
    question_id, stored, exported = rewrite
    if any(earlier.old == exported for earlier in twin.rewrites):
        return True
    if fits(question_id, stored) is False:
        return False
    return twin.listed or fits(question_id, exported) is False


def _rewritten(snapshot: Snapshot, rewrites: Sequence[Rewrite]) -> Snapshot:
    """Return an earlier snapshot with the same rewrites, so that they do not pass for someone's edit."""
    own = [each for each in rewrites if snapshot.answers.get(each.question_id) == each.old]
    answers = snapshot.answers | {each.question_id: each.new for each in own}
    return snapshot._replace(answers=answers, rewrites=(*snapshot.rewrites, *own))


def with_submissions(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Mark as submitted the snapshots from 0.1.0 that hold an answer, once the annotation has been seen again."""
    if all(snapshot.submitted is None for snapshot in snapshots):
        return list(snapshots)
    return [each._replace(submitted=True) if each.submitted is None and each.answers else each for each in snapshots]


def with_blanks(snapshot: Snapshot, empty_answers: Mapping[int, int]) -> Snapshot:
    """Return a submitted snapshot with the empty answer for each of these questions that it leaves blank."""
    if not snapshot.submitted:
        return snapshot
    told = [each for each in empty_answers if each in snapshot.answers or not snapshot.partial]
    filled = {each: empty_answers[each] for each in told if snapshot.answers.get(each) is None}
    return snapshot._replace(answers=snapshot.answers | filled) if filled else snapshot


def with_renames(snapshots: Sequence[Snapshot], renamed: Callable[[int, int], int]) -> list[Snapshot]:
    """Rename the values that an edit has replaced, which the tool no longer has and so cannot rename."""

    def rename(snapshot: Snapshot) -> Snapshot:
        gone = {
            question_id: renamed(question_id, value)
            for question_id, value in snapshot.answers.items()
            if value is not None and value != snapshots[-1].answers.get(question_id)
        }
        return snapshot._replace(answers=snapshot.answers | gone)

    return [*map(rename, snapshots[:-1]), *snapshots[-1:]]


def completed(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Return the snapshots, with what a partial one leaves out filled in from the one before it."""
    whole: list[Snapshot] = []
    for snapshot in snapshots:
        if snapshot.partial and whole:
            snapshot = snapshot._replace(answers=whole[-1].answers | snapshot.answers, gold=whole[-1].gold)
        whole.append(snapshot)
    return whole


def answers(snapshots: Sequence[Snapshot], author_id: int) -> Iterator[AnnotationAnswer]:
    """Yield every value that the author gave, and every correction by someone else. A copied annotation has none."""
    if any(snapshot.has_parent for snapshot in snapshots):
        return
    for question_id in dict.fromkeys(question for snapshot in snapshots for question in snapshot.answers):
        yield from _answers_to(question_id, snapshots, author_id)


def _answers_to(question_id: int, snapshots: Sequence[Snapshot], author_id: int) -> Iterator[AnnotationAnswer]:
    first = snapshots[0]
    shown = first.answers.get(question_id) if first.copied else None
    given: list[AnnotationAnswer] = []
    # Where we saw the original, a blank in it is the author's too, and no correction takes its place.
    saw_original = first.copied or first.editor_id in (None, author_id)
    own = AnnotationAnswer(question_id, None, first.time, None, False) if saw_original else None
    correction = None
    for snapshot in snapshots:
        value = snapshot.answers.get(question_id)
        if value == shown:
            continue
        shown = value
        if snapshot.editor_id in (None, author_id):
            own = AnnotationAnswer(question_id, value, snapshot.time, None, False)
            correction = None
            if value is not None:
                given.append(own)
        elif own and own.raw_value_id == value:
            correction = None  # put back as the author had it
        else:
            correction = AnnotationAnswer(question_id, value, snapshot.time, snapshot.editor_id, False)
            given.append(correction)
    if own and own.raw_value_id is None and correction:
        given.append(own)  # needed only here; otherwise it would hide the rater's other annotation of the item
    return (answer._replace(current=answer in (own, correction)) for answer in given)
