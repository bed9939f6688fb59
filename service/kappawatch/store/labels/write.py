"""Stores label events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import compress

from sqlalchemy import Connection

from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import LabelEvent
from kappawatch.store.imports import overwrites
from kappawatch.store.labels import ids
from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.versions import Version
from kappawatch.store.projects import projects, questions

ERASED_EDITOR = 0  # nobody's id, so that their edit still counts as a correction


def find_misfits(declarations: Mapping[str, Declaration], events: Iterable[LabelEvent]) -> Iterator[tuple[int, str]]:
    """The index of each event whose value does not fit its question's declaration, with the cause."""
    strict = {name: declared for name, declared in declarations.items() if declared.scale or declared.categories}
    fitting = set()
    for index, event in enumerate(events if strict else ()):
        if event.value is None or event.question not in strict or (event.question, repr(event.value)) in fitting:
            continue
        try:
            strict[event.question].read(event.value)
        except InvalidInputError as error:
            yield index, str(error)
        else:
            fitting.add((event.question, repr(event.value)))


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
    """Stores the events, and says how many were no repeat. Those of erased raters are dropped.

    `live` says that events without a time were made just now. Otherwise it stays unknown when they were made.
    `known` are the project's questions, if the caller has read them under the lock.
    `files` are the codes of the events' files, if they are imported.
    """
    projects.lock(connection, project_id)
    rater_ids = ids.rater_ids(connection, project_id, (event.rater for event in events))
    kept = [event.rater in rater_ids for event in events]
    events = list(compress(events, kept))
    if known is None or any(event.question not in known for event in events):
        known = questions.ensure(connection, project_id, (event.question for event in events))
    item_ids = ids.item_ids(connection, project_id, (event.item for event in events))
    spelling_ids = _spelling_ids(connection, known, events)
    described = ((event.item, event.item_url, event.item_text) for event in events if event.item_url or event.item_text)
    with overwrites.writing(connection, project_id, overwrites.of_items(described)):
        ids.describe_items(connection, _item_details(events, item_ids))

    editor_ids = ids.rater_ids(connection, project_id, (event.entered_by for event in events if event.entered_by))
    arrival = to_micros(now)
    incoming = []
    for event, spelling_id in zip(events, spelling_ids, strict=True):
        labeled_at = to_micros(event.labeled_at) if event.labeled_at else None
        if event.received_at:  # it comes from an export, and keeps its times
            received_at = to_micros(event.received_at)
            made_at = to_micros(event.made_at) if event.made_at else None
        else:
            received_at = arrival
            made_at = arrival if live and labeled_at is None else labeled_at
        entered_by = editor_ids.get(event.entered_by, ERASED_EDITOR) if event.entered_by else None
        key = known[event.question].id, item_ids[event.item], rater_ids[event.rater], event.adjudication
        incoming.append(Version(*key, spelling_id, labeled_at, received_at, made_at, entered_by))
    for version, file in zip(incoming, compress(files or (), kept), strict=False):
        version.import_file = file

    label_versions = LabelVersions(
        connection, item_ids.values(), rater_id=incoming[0].rater_id if len(rater_ids) == 1 else None
    )
    added = label_versions.add(incoming)
    if label_versions.save():
        projects.raise_revision(connection, project_id, label_received_at=now)
    return added


def _spelling_ids(
    connection: Connection, known: Mapping[str, questions.Question], events: Sequence[LabelEvent]
) -> list[int | None]:
    spelled = [None if event.value is None else ids.encode_raw_value(event.value) for event in events]
    by_question = defaultdict(list)
    for event, text in zip(events, spelled, strict=True):
        if text is not None:
            by_question[event.question].append(text)
    by_text = {name: ids.raw_value_ids(connection, known[name].id, texts) for name, texts in by_question.items()}
    return [
        None if text is None else by_text[event.question][text] for event, text in zip(events, spelled, strict=True)
    ]


def _item_details(
    events: Iterable[LabelEvent], item_ids: Mapping[str, int]
) -> dict[int, tuple[str | None, str | None]]:
    details: dict[int, tuple[str | None, str | None]] = {}
    for event in events:
        if event.item_url or event.item_text:
            url, text = details.get(item_ids[event.item], (None, None))
            details[item_ids[event.item]] = event.item_url or url, event.item_text or text
    return details
