"""Refuses files in which raters write the same categories differently, such as TRUE for 1."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kappawatch import code_clash
from kappawatch.declaration import Declaration
from kappawatch.quoting import quoted
from kappawatch.sources.events import LabelEvent
from kappawatch.sources.files.entries import Entry
from kappawatch.sources.files.tables import listed, value_key


def check_same_codes(
    entries: Iterable[Entry], events: Sequence[LabelEvent], declarations: dict[str, Declaration]
) -> None:
    """Refuse typed labels whose codes clash, unless their categories are declared. Each event has its entry."""
    by_question: defaultdict[str, tuple[list[Entry], list[LabelEvent]]] = defaultdict(lambda: ([], []))
    for entry, event in zip(entries, events, strict=True):
        if isinstance(event.value, str) and not entry.origin.exact:
            by_question[event.question][0].append(entry)
            by_question[event.question][1].append(event)
    for question, labels in by_question.items():
        if not declarations[question].names:
            _check(*labels)


def _check(entries: list[Entry], events: list[LabelEvent]) -> None:
    by_rater: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (rater, value), count in Counter((event.rater, str(event.value)) for event in events).items():
        by_rater[rater][value_key(value)] += count
    clash = code_clash.find_clash(by_rater)
    if clash is None:
        return
    theirs = {event.item for event in events if event.rater in clash.other_raters}
    shared = [row for row, event in enumerate(events) if event.rater in clash.odd_raters and event.item in theirs]
    if len(shared) >= code_clash.SHARED_LABELS:
        entry, event = entries[shared[0]], events[shared[0]]
        raise entry.error(
            f"{quoted(event.rater)} writes {listed(clash.odd_codes)} where others write {listed(clash.other_codes)}. "
            f"{code_clash.ADVICE}"
        )
