"""Infers from an export, which has no config, the controls whose blank is an answer."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kappawatch.domain.annotations import Changes
from kappawatch.domain.declaration import REGION_SCALES

# Where this many ticks were to be expected and there is none, the control seems to have been hidden.
_MISSING_TICKS = 5

_Group = set[int]  # annotations, by their place in the export


def as_export(changes: Changes, choice_controls: Collection[str]) -> Changes:
    """Mark the changes as an export's, and say of `Choices` and regions whether everyone seems to have seen them."""
    submitted = [each.answers for task in changes.tasks for each in task.annotations if each.submitted]
    groups = {name: _groups_by_choice(submitted, name) for name in choice_controls}
    questions = dict(changes.questions)
    for name in choice_controls:
        used = {place for place, answers in enumerate(submitted) if answers.get(name)}
        others = (groups[other] for other in groups if other != name)
        conditional = any(_is_confined(used, other, len(submitted)) for other in others)
        questions[name] = replace(questions[name], blank_is_answer=not conditional)
    for name in [name for name, question in questions.items() if question.scale in REGION_SCALES]:
        conditional = are_regions_conditional(name, submitted, choice_controls)
        questions[name] = replace(questions[name], blank_is_answer=not conditional)
    last_edit = max((each.updated_at for task in changes.tasks for each in task.annotations), default=None)
    return replace(changes, questions=questions, exported_after=last_edit)


def are_regions_conditional(
    name: str, submitted: Sequence[Mapping[str, Any]], choice_controls: Collection[str]
) -> bool:
    """Return whether a control of regions is used only after certain choices of another.

    An annotation without a choice is no sign of that. It may come from a rater who leaves everything blank.
    """
    for other in choice_controls:
        choosing = [answers for answers in submitted if answers.get(other)]
        used = {place for place, answers in enumerate(choosing) if answers.get(name)}
        if _is_confined(used, _groups_by_choice(choosing, other), len(choosing)):
            return True
    return False


def _groups_by_choice(annotations: Sequence[Mapping[str, Any]], control: str) -> list[_Group]:
    """Return the annotations with each choice of a control, and those with none."""
    groups: defaultdict[str | None, _Group] = defaultdict(set)
    for place, answers in enumerate(annotations):
        chosen = answers.get(control)
        for choice in map(str, chosen) if isinstance(chosen, list) else [None]:
            groups[choice].add(place)
    return list(groups.values())


def _is_confined(used: _Group, groups: Sequence[_Group], total: int) -> bool:
    """Return whether a control is `used` only together with certain choices of another, whose `groups` these are."""
    if len(used) in (0, total):
        return False
    # A choice that every use has in common is the likeliest condition. Otherwise it may be any of those met.
    conditions = [group for group in groups if used <= group] or [group for group in groups if used & group]
    shown = len(set().union(*conditions))
    rate_of_use = len(used) / shown
    return (total - shown) * rate_of_use >= _MISSING_TICKS
