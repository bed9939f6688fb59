"""When a control left blank is the empty answer. Plain logic, with no SQL.

It is an answer only if the rater was shown the control. A tool tells its config as it is now, so its past is pieced
together from the configs that were seen and from the times at which the control was used.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

# If no more annotations than this come before a control's first use, it is taken to have been there from the start.
FEW_ANNOTATIONS = 10
_ALWAYS = 2**63


class SeenConfig(NamedTuple):
    """A tool's config as it was seen once. Times are microseconds since 1970."""

    time: int
    questions: tuple[str, ...]  # those whose blank is an answer
    listed: bool = False  # read from the API, which does not tell when it took effect
    other_questions: tuple[str, ...] = ()  # those whose blank is no answer, such as conditional ones


class BlankPeriod(NamedTuple):
    start: int
    end: int = _ALWAYS  # inclusive


def with_config(seen: Sequence[SeenConfig], new: SeenConfig) -> list[SeenConfig]:
    """Return the configs in order of time. Of equal ones in a row, only the first and the last are kept."""
    in_order = sorted([*(config for config in seen if config.time != new.time), new])
    kept = []
    for _, group in groupby(in_order, key=lambda config: config.questions):
        first, *rest = group
        kept += [first, *rest[-1:]]
    return kept


def periods(
    question: str, seen: Sequence[SeenConfig], first_used: int | None, earliest: Sequence[int]
) -> list[BlankPeriod]:
    """Return the periods in which a blank was an answer. `earliest` are the times of the first annotations."""
    found: list[BlankPeriod] = []
    for before, config in zip([None, *seen], seen, strict=False):
        was_shown = before is not None and question in before.questions
        if question in config.questions and not was_shown:
            # A use dates a control's arrival, but not the end of a condition under which it was used already.
            was_there = before is not None and question in before.other_questions
            found.append(BlankPeriod(config.time if was_there else _start(before, config, first_used, earliest)))
        elif before and was_shown and question not in config.questions:
            found[-1] = found[-1]._replace(end=before.time if config.listed else config.time - 1)
    return found


def periods_without_config(question: str, first_used: int | None, earliest: Sequence[int]) -> list[BlankPeriod]:
    """Return the periods for a control that only an export has shown."""
    return periods(question, [SeenConfig(_ALWAYS, (question,))], first_used, earliest)


def _start(before: SeenConfig | None, config: SeenConfig, first_used: int | None, earliest: Sequence[int]) -> int:
    """Return since when a control has been shown, which `config` has and the one `before` did not."""
    start = config.time if first_used is None else min(config.time, first_used)
    if before:
        return start if start > before.time else config.time
    made_earlier = sum(time < start for time in earliest)
    return 0 if made_earlier <= FEW_ANNOTATIONS else start
