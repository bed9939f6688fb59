"""Reads a question's stored spellings as categories."""

import numpy as np

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.values import as_number, check_value, folded
from kappawatch.scoring.kinds.base import Spellings
from kappawatch.scoring.kinds.categorical.coding import Choice, Coding, SetCoding, SingleCoding
from kappawatch.scoring.messages import categorical as messages


def code_spellings(declared: Declaration, spellings: Spellings) -> tuple[Coding, dict[int, int], dict[int, str]]:
    """Return the coding, the code of each spelling in use that fits it, and for the others in use why they do not."""
    choices, misfits = _read(declared, spellings)
    has_lists = any(isinstance(spellings.values[each], list) for each in choices if each in spellings.deciding)
    scale_name = declared.scale or ("multilabel" if has_lists else "nominal")
    coding: Coding
    if scale_name == "multilabel":
        coding = SetCoding(declared, scale_name, _in_order(choices))
    else:
        misfits |= {spelling: messages.LIST_AMONG_SINGLES for spelling, choice in choices.items() if len(choice) != 1}
        choices = {spelling: choice for spelling, choice in choices.items() if len(choice) == 1}
        declared_answers: list[Choice] = [(name,) for name in declared.names]
        coding = SingleCoding(declared, scale_name, declared_answers or _in_order(choices))
    code_of = {answer: code for code, answer in enumerate(coding.answers)}
    return coding, {spelling: code_of[choice] for spelling, choice in choices.items()}, misfits


def _read(declared: Declaration, spellings: Spellings) -> tuple[dict[int, Choice], dict[int, str]]:
    """Return the categories that each spelling in use chooses, and why the others in use do not fit the declaration."""
    choices: dict[int, Choice] = {}
    misfits: dict[int, str] = {}
    first_spelling: dict[str, str] = {}  # among all that were ever used, so that an edit renames no category
    only_of_others = {each for each in spellings.values if each in spellings.in_use and each not in spellings.deciding}
    for spelling, value in sorted(spellings.values.items(), key=lambda each: each[0] in only_of_others):
        try:
            names = declared.read(check_value(value))
        except InvalidInputError as error:
            if spelling in spellings.in_use:
                misfits[spelling] = f"the value {error}"
            continue
        if not declared.names:
            names = [first_spelling.setdefault(folded(name), name) for name in names]
        if spelling in spellings.in_use:
            choices[spelling] = tuple(sorted(set(names)))
    return choices, misfits


def _in_order(choices: dict[int, Choice]) -> list[Choice]:
    """Return the distinct answers with the numbers first and rising. For text it is only the order of display."""

    def place(choice: Choice) -> tuple[float, Choice]:
        number = as_number(choice[0]) if len(choice) == 1 else None
        return (np.inf if number is None else number), choice

    return sorted(set(choices.values()), key=place)
