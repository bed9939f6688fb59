"""Reads a question's stored raw values as categories."""

from collections.abc import Collection
from itertools import filterfalse

import numpy as np

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.values import as_number, check_value, folded
from kappawatch.scoring.kinds.base import RawValues
from kappawatch.scoring.kinds.categorical.coding import (
    Choice,
    Coding,
    NumberAnswers,
    NumberCoding,
    SetCoding,
    SingleCoding,
)
from kappawatch.scoring.messages import categorical as messages


def code_raw_values(declared: Declaration, raw_values: RawValues) -> tuple[Coding, dict[int, int], dict[int, str]]:
    """Return the coding, the code of each raw value in use that fits it, and for the others in use why they do not."""
    if declared.takes_any_number:
        return _code_numbers(declared, raw_values)
    choices, misfits = _read(declared, raw_values)
    has_lists = any(isinstance(raw_values.by_id[each], list) for each in choices if each in raw_values.deciding)
    scale_name = declared.scale or ("multilabel" if has_lists else "nominal")
    coding: Coding
    if scale_name == "multilabel":
        coding = SetCoding(declared, scale_name, _in_order(choices))
    else:
        misfits |= {raw_value: messages.LIST_AMONG_SINGLES for raw_value, choice in choices.items() if len(choice) != 1}
        choices = {raw_value: choice for raw_value, choice in choices.items() if len(choice) == 1}
        declared_answers: list[Choice] = [(name,) for name in declared.names]
        coding = SingleCoding(declared, scale_name, declared_answers or _in_order(choices))
    code_of = {answer: code for code, answer in enumerate(coding.answers)}
    return coding, {raw_value: code_of[choice] for raw_value, choice in choices.items()}, misfits


def _code_numbers(declared: Declaration, raw_values: RawValues) -> tuple[Coding, dict[int, int], dict[int, str]]:
    """Return `code_raw_values` for measurements. They can be as many as the labels, and have no spelling to keep."""
    assert declared.scale is not None
    by_id, in_use = raw_values.by_id, raw_values.in_use
    numbers = {each: value for each, value in by_id.items() if type(value) is float and each in in_use}
    if not _all_fit(declared, numbers.values()):
        numbers = {}
    misfits: dict[int, str] = {}
    for raw_value in filterfalse(numbers.__contains__, by_id):
        if raw_value not in in_use:
            continue
        try:
            numbers[raw_value] = declared.read_number(check_value(by_id[raw_value]))
        except InvalidInputError as error:
            misfits[raw_value] = f"the value {error}"
    distinct, codes = np.unique(np.fromiter(numbers.values(), np.float64) + 0.0, return_inverse=True)  # -0 is 0
    coding = NumberCoding(declared, declared.scale, NumberAnswers(distinct))
    return coding, dict(zip(numbers, codes.tolist(), strict=True)), misfits


def _all_fit(declared: Declaration, numbers: Collection[float]) -> bool:
    """Return whether the lowest and the highest number fit the scale, and so all between them."""
    try:
        for extreme in (min, max):
            declared.read_number(check_value(extreme(numbers, default=0)))
    except InvalidInputError:
        return False
    return True


def _read(declared: Declaration, raw_values: RawValues) -> tuple[dict[int, Choice], dict[int, str]]:
    """Return the categories that each raw value in use chooses, and why the others in use do not fit."""
    choices: dict[int, Choice] = {}
    misfits: dict[int, str] = {}
    first_spelling: dict[str, str] = {}  # among all that were ever used, so that an edit renames no category
    name_of_member: dict[str, str] = {}  # of the texts in lists of several, which recur in countless combinations
    only_of_others = {
        each for each in raw_values.by_id if each in raw_values.in_use and each not in raw_values.deciding
    }
    for raw_value in sorted(raw_values.by_id, key=only_of_others.__contains__):
        value = raw_values.by_id[raw_value]
        if (known := _from_known_members(value, name_of_member)) is not None:
            if raw_value in raw_values.in_use:
                choices[raw_value] = known
            continue
        try:
            names = declared.read(check_value(value))
        except InvalidInputError as error:
            if raw_value in raw_values.in_use:
                misfits[raw_value] = f"the value {error}"
            continue
        if not declared.names:
            names = [first_spelling.setdefault(folded(name), name) for name in names]
        if len(names) > 1:
            name_of_member |= {each: name for each, name in zip(value, names, strict=True) if isinstance(each, str)}
        if raw_value in raw_values.in_use:
            choices[raw_value] = tuple(sorted(set(names)))
    return choices, misfits


def _from_known_members(value: object, name_of_member: dict[str, str]) -> Choice | None:
    """Return the categories that a list chooses, or None unless each of its members has been read before."""
    if not isinstance(value, list) or len(value) < 2:
        return None
    try:
        return tuple(sorted(set(map(name_of_member.__getitem__, value))))
    except (KeyError, TypeError):  # a new text, or no text
        return None


def _in_order(choices: dict[int, Choice]) -> list[Choice]:
    """Return the distinct answers with the numbers first and rising. For text it is only the order of display."""
    distinct = set(choices.values())
    singles = (choice for choice in distinct if len(choice) == 1)
    numbers = {choice: number for choice in singles if (number := as_number(choice[0])) is not None}
    return sorted(numbers, key=lambda choice: (numbers[choice], choice)) + sorted(distinct - numbers.keys())
