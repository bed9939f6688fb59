"""Counts the items, raters and values that files hold, for a user to hold against what they expect."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.quoting import shortened
from kappawatch.domain.values import Scalar, category_name
from kappawatch.files.reader import Reading

_SHOWN = 12


class Commonest(BaseModel):
    """How many different names there are, and the commonest with their counts."""

    size: int
    counts: list[tuple[str, int]]


class QuestionTally(BaseModel):
    name: str
    n_labels: int
    values: Commonest  # regions have none


class Tally(BaseModel):
    n_items: int
    raters: Commonest  # without anonymous ones
    questions: list[QuestionTally]


def tally_of(reading: Reading) -> Tally:
    """Return the counts of what was read. Each choice in a list of several counts as a value."""
    items = set()
    raters: Counter[str] = Counter()
    n_labels: Counter[str] = Counter()
    values: defaultdict[str, Counter[Scalar]] = defaultdict(Counter)
    for item, rater, question, value in _labels(reading):
        if value is None:
            continue
        items.add(item)
        raters[rater] += 1
        n_labels[question] += 1
        for member in value if isinstance(value, list | tuple) else [value]:
            if isinstance(member, Scalar):
                values[question][member] += 1
    named = Counter({name: count for name, count in raters.items() if not is_anonymous(name)})
    questions = [
        QuestionTally(name=name, n_labels=count, values=_commonest(_by_name(values[name]), {}))
        for name, count in n_labels.items()
    ]
    return Tally(n_items=len(items), raters=_commonest(named, _display_names(reading)), questions=questions)


def _display_names(reading: Reading) -> dict[str, str]:
    """Return by rater what the files call them, where a rater's own name is a tool's number, say."""
    found = {name: each["display_name"] for name, each in reading.rater_details.items() if "display_name" in each}
    for export in reading.annotations:
        found.update(export.display_names)
    return found


def _labels(reading: Reading) -> Iterator[tuple[str, str, str, object]]:
    for event in reading.events:
        yield event.item, event.rater, event.question, event.value
    for task in (task for export in reading.annotations for task in export.tasks):
        for annotation in task.annotations:
            for question, answer in annotation.answers.items():
                yield task.name, annotation.rater or "", question, answer


def _by_name(values: Counter[Scalar]) -> Counter[str]:
    names: Counter[str] = Counter()
    for value, count in values.items():
        names[category_name(value)] += count
    return names


def _commonest(counts: Counter[str], shown_as: Mapping[str, str]) -> Commonest:
    shown = [(shortened(shown_as.get(name, name)), count) for name, count in counts.most_common(_SHOWN)]
    return Commonest(size=len(counts), counts=shown)
