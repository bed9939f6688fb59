import hashlib
from collections import namedtuple
from dataclasses import field, fields, make_dataclass
from datetime import UTC, datetime

from kappawatch.domain.annotations import Annotation, Task
from kappawatch.domain.events import LabelEvent
from kappawatch.intake import digests

DAY = datetime(2024, 5, 17, tzinfo=UTC)
SECOND = DAY.replace(hour=14, minute=30, second=5)
MICROSECOND = DAY.replace(hour=14, minute=30, microsecond=250)
EVENTS = [
    LabelEvent("é1", "O'Hara", ["a", 1.5, True]),
    LabelEvent("2", "ann", None, "tone", DAY, True, item_url="https://example.org/2", item_text='say "hi"\n'),
    LabelEvent("3", "ann", 3, labeled_at=SECOND),
]
ANNOTATION = Annotation("7", "4", SECOND, MICROSECOND, {"tone": ["é"], "blank": None}, editor="5", gold=True)
TASKS = [Task("1", SECOND, [ANNOTATION], "project 1", text="x"), Task("2", None), Task("3", None, [])]
# What the code of 0.1.0 computed for these.
OF_BATCH = "9f9858aae083eb85ef0d6759f6b4cd49cea052e780b840f7f59fce17cfa70df8"
OF_IMPORT = "57a00741125c49d5b7089eebda5526e936dc149d11459e024b150e806499b182"


def with_one_more_field(record, **values):
    """The record as a later release might define it, with the field `later`."""
    if isinstance(record, LabelEvent):
        defaults = [*LabelEvent._field_defaults.values(), None]
        return namedtuple("Renamed", [*LabelEvent._fields, "later"], defaults=defaults)(*record, **values)
    kind = make_dataclass("Renamed", [("later", object, field(default=None))], bases=(type(record),), frozen=True)
    return kind(**{each.name: getattr(record, each.name) for each in fields(record)} | values)


def test_the_released_digests_are_kept():
    assert digests.of_batch(EVENTS) == OF_BATCH
    assert digests.of_import(EVENTS, TASKS) == OF_IMPORT


def test_events_that_end_alike_are_each_spelled_in_full():
    attributes = [None, None, {"a": "1", "b": "2"}, {"b": "2", "a": "1"}, None]
    events = [LabelEvent("i", "ann", 1, item_attributes=each) for each in attributes]
    endings = [f", item_attributes={each}" if each else "" for each in attributes]
    spelled = "".join(f"('i', 'ann', 1, 'label', None, False, None, None{ending})" for ending in endings)
    assert digests.of_import(events, []) == hashlib.sha256(spelled.encode()).hexdigest()


def test_a_new_field_changes_no_digest_of_input_that_does_not_use_it():
    events = [with_one_more_field(event) for event in EVENTS]
    tasks = [with_one_more_field(TASKS[0], annotations=[with_one_more_field(ANNOTATION)]), *TASKS[1:]]
    assert digests.of_batch(events) == OF_BATCH
    assert digests.of_import(events, tasks) == OF_IMPORT


def test_input_that_uses_a_new_field_is_other_input():
    events = [with_one_more_field(EVENTS[0], later="x"), *EVENTS[1:]]
    assert digests.of_batch(events) != OF_BATCH
    assert digests.of_import(events, TASKS) != OF_IMPORT
    for change in ({"later": "x"}, {"annotations": [with_one_more_field(ANNOTATION, later="x")]}):
        assert digests.of_import(EVENTS, [with_one_more_field(TASKS[0], **change), *TASKS[1:]]) != OF_IMPORT
