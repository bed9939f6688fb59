"""Stores label events."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import compress

from sqlalchemy import Connection

from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import ItemDetails, LabelEvent
from kappawatch.store.imports import overwrites
from kappawatch.store.labels import ids, item_attributes, notes
from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.versions import Version
from kappawatch.store.projects import projects, questions

ERASED_EDITOR = 0  # nobody's id, so that their edit still counts as a correction
_NO_DETAILS = ItemDetails()


def find_misfits(declarations: Mapping[str, Declaration], events: Iterable[LabelEvent]) -> Iterator[tuple[int, str]]:
    """Yield the index of each event whose value does not fit its question's declaration, with the cause."""
    strict = {name: declared for name, declared in declarations.items() if declared.scale or declared.categories}
    if not strict:
        return
    fitting = set()
    for index, event in enumerate(events):
        if event.value is None or event.question not in strict:
            continue
        answer = event.question, repr(event.value)
        if answer in fitting:
            continue
        try:
            strict[event.question].read(event.value)
        except InvalidInputError as error:
            yield index, str(error)
        else:
            fitting.add(answer)


def add_events(
    connection: Connection,
    project_id: int,
    events: Sequence[LabelEvent],
    now: datetime,
    *,
    live: bool,
    known: Mapping[str, questions.Question] | None = None,
    files: Sequence[int | None] | None = None,
) -> int:
    """Store the events, and return how many were no repeat. Those of erased raters are dropped.

    `live` says that events without a time were made just now. Otherwise it stays unknown when they were made.
    `known` are the project's questions, if the caller has read them under the lock.
    `files` are the codes of the events' files, if they are imported.
    """
    projects.lock(connection, project_id)
    rater_names = dict.fromkeys([event.rater for event in events])
    rater_ids = ids.rater_ids(connection, project_id, rater_names)
    files = files or [None] * len(events)
    if len(rater_ids) < len(rater_names):
        kept = [event.rater in rater_ids for event in events]
        events, files = list(compress(events, kept)), list(compress(files, kept))
    asked = dict.fromkeys([event.question for event in events])
    if known is None or not asked.keys() <= known.keys():
        known = questions.ensure(connection, project_id, asked)
    item_names = dict.fromkeys([event.item for event in events])
    old_items = ids.known_item_ids(connection, project_id, item_names)
    item_ids = old_items | ids.add_items(connection, project_id, (name for name in item_names if name not in old_items))
    raw_value_ids = _raw_value_ids(connection, known, events)
    details = _item_details(events)
    with overwrites.writing(connection, project_id, overwrites.of_items(details.items())):
        ids.describe_items(connection, {item_ids[name]: own for name, own in details.items()})
    touched = _write_attributes(connection, project_id, events, item_ids)

    editor_ids = ids.rater_ids(connection, project_id, (event.entered_by for event in events if event.entered_by))
    arrival = to_micros(now)
    incoming = []
    for event, raw_value_id, file in zip(events, raw_value_ids, files, strict=True):
        labeled_at = to_micros(event.labeled_at) if event.labeled_at else None
        if event.received_at:  # it comes from an export, and keeps its times
            received_at = to_micros(event.received_at)
            made_at = to_micros(event.made_at) if event.made_at else None
        else:
            received_at = arrival
            made_at = arrival if live and labeled_at is None else labeled_at
        entered_by = editor_ids.get(event.entered_by, ERASED_EDITOR) if event.entered_by else None
        question_id, item_id, rater_id = known[event.question].id, item_ids[event.item], rater_ids[event.rater]
        # With a keyword among its arguments, this call takes twice as long.
        version = Version(
            question_id, item_id, rater_id, event.adjudication, raw_value_id, labeled_at, received_at, made_at
        )
        version.entered_by = entered_by
        version.retest = event.retest
        version.import_file = file
        incoming.append(version)

    label_versions = LabelVersions(connection, old_items.values(), only_for=incoming)
    added = label_versions.add(incoming)
    if labeled := label_versions.save():
        _write_notes(connection, events, incoming, label_versions)
        projects.raise_revision(connection, project_id, label_received_at=now, only_labels_of={*labeled, *touched})
    elif touched:
        projects.raise_revision(connection, project_id, only_labels_of=touched)
    return added


def _write_notes(
    connection: Connection, events: Sequence[LabelEvent], incoming: Sequence[Version], stored: Iterable[Version]
) -> None:
    """Store the notes of the adjudications that were no repeat, so that a note comes and goes with its label."""
    noted = [
        (version, event.note)
        for event, version in zip(events, incoming, strict=True)
        if event.note and event.adjudication
    ]
    if noted:
        kept = set(map(id, stored))
        notes.add(connection, ((version, note) for version, note in noted if id(version) in kept))


def _write_attributes(
    connection: Connection, project_id: int, events: Iterable[LabelEvent], item_ids: Mapping[str, int]
) -> set[int]:
    """Store the last value that the events give each attribute, and return the ids of the questions that it touches."""
    by_item: dict[str, dict[str, str | None]] = {}
    for event in events:
        if event.item_attributes:
            by_item.setdefault(event.item, {}).update(event.item_attributes)
    with overwrites.writing(connection, project_id, overwrites.of_attributes(by_item.items())):
        changed = item_attributes.write(connection, project_id, {item_ids[name]: own for name, own in by_item.items()})
    return item_attributes.questions_of(connection, changed)


def _raw_value_ids(
    connection: Connection, known: Mapping[str, questions.Question], events: Sequence[LabelEvent]
) -> list[int | None]:
    """Return the id of each event's raw value, or None for a retraction."""
    # Events that are read from a file share their values, so each object is encoded once.
    answers = [(event.question, id(event.value)) for event in events]
    encoded = {
        answer: (known[event.question].id, None if event.value is None else ids.encode_raw_value(event.value))
        for answer, event in dict(zip(answers, events, strict=True)).items()
    }
    found = ids.raw_value_ids_by_question(connection, encoded.values())
    id_of = {answer: found[question_id][text] for answer, (question_id, text) in encoded.items()}
    return [id_of[answer] for answer in answers]


def _item_details(events: Iterable[LabelEvent]) -> dict[str, ItemDetails]:
    """Return the last url and the last text that the events give, by the item's name."""
    details: dict[str, ItemDetails] = {}
    for event in events:
        if event.item_url or event.item_text:
            earlier = details.get(event.item, _NO_DETAILS)
            details[event.item] = ItemDetails(event.item_url or earlier.url, event.item_text or earlier.text)
    return details
