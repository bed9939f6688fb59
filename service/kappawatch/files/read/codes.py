"""Refuses files in which raters write the same categories differently, such as TRUE for 1."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import attrgetter

from kappawatch.domain import code_clash
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.events import LabelEvent
from kappawatch.domain.quoting import quoted
from kappawatch.files.entries import Entry
from kappawatch.files.tables import quote_all, value_key


def check_same_codes(
    entries: Sequence[Entry], events: Sequence[LabelEvent], declarations: dict[str, Declaration]
) -> None:
    """Refuse typed labels whose codes clash, unless their categories are declared. Each event has its entry."""
    typed = [
        isinstance(event.value, str) and not entry.origin.exact for entry, event in zip(entries, events, strict=True)
    ]
    codes: defaultdict[str, defaultdict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    labels = Counter(map(attrgetter("question", "rater", "value"), compress(events, typed)))
    keys = {value: value_key(value) for value in {value for _, _, value in labels}}
    for (question, rater, value), count in labels.items():
        if not is_anonymous(rater):
            codes[question][rater][keys[value]] += count
    for question, by_rater in codes.items():
        clash = None if declarations[question].names else code_clash.find_clash(by_rater)
        if clash:
            pairs = compress(zip(entries, events, strict=True), typed)
            _check_apart(clash, [(entry, event) for entry, event in pairs if event.question == question])


def _check_apart(clash: code_clash.Clash, labels: list[tuple[Entry, LabelEvent]]) -> None:
    """Refuse the labels if the raters whose codes clash have worked on the same items."""
    theirs = {event.item for _, event in labels if event.rater in clash.other_raters}
    shared = [(entry, event) for entry, event in labels if event.rater in clash.odd_raters and event.item in theirs]
    if len(shared) >= code_clash.SHARED_LABELS:
        entry, event = shared[0]
        raise entry.error(
            f"{quoted(event.rater)} writes {quote_all(clash.odd_codes)} where others write "
            f"{quote_all(clash.other_codes)}. {code_clash.ADVICE}"
        )
