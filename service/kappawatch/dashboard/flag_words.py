"""Puts a message that names the command's flags into the words of the forms, which have a control for each flag."""

import re
from typing import Any

from kappawatch.dashboard.preview_forms import DATE_ORDERS, HEADERS, LABELS, LAYOUTS, ROLES, TICKS
from kappawatch.scoring.messages.wording import sentence

_QUOTED = r'"[^"]*"'  # users' own text, which stays as it is
_WORDS_TAKEN: dict[str, dict[Any, str]] = {"layout": LAYOUTS, "dates": DATE_ORDERS}
_PLAIN_VALUE = "|".join(
    [r"-?\d+(?:\.\d+)?", r"NAME=\w+", *LAYOUTS, *DATE_ORDERS, "nominal", "multilabel", "spans", "boxes"]
)
_FLAG = re.compile(
    rf"{_QUOTED}|(?P<lead>\b(?:[Ss]ay|an?|the) )?(?<!\S)(?P<bracket>\()?--(?P<flag>[a-z][a-z-]*)"
    rf"(?: (?P<value>{_QUOTED}|(?:{_PLAIN_VALUE})\b))?(?P<joined> (?=--))?"
)
_SENTENCE = re.compile(rf"(?:{_QUOTED}|.)+?(?:\. (?=[A-Z])|$)", re.DOTALL)
_VERBS = {"say ": "use ", "Say ": "Use "}
_OTHERS = {
    "codebook": "a codebook",
    "mapping": "a mapping",
    "header": f"“{HEADERS['True']}” under “{LABELS['header']}”",
    "no_header": f"“{HEADERS['False']}” under “{LABELS['header']}”",
    "remove_missing": "the option that removes them",
    "no_webhook": "the option “Register no webhook”",
}


def for_forms(message: str) -> str:
    """Return the message with each flag replaced by the control that stands for it."""
    reworded = _FLAG.sub(_reworded, message)
    return sentence(reworded) if message.startswith("--") else reworded


def without_advice(message: str) -> str:
    """Return a question without its later sentences on flags, for a page that offers the answers as buttons."""
    first, *rest = _SENTENCE.findall(message)
    kept = [each for each in rest if not any(found["flag"] for found in _FLAG.finditer(each))]
    return for_forms("".join([first, *kept])).strip()


def _reworded(found: re.Match[str]) -> str:
    control = found["flag"] and _control(found["flag"].replace("-", "_"), found["value"])
    if not control:
        return found[0]
    verb = _VERBS.get(found["lead"], "")
    return f"{verb}{found['bracket'] or ''}{control}{' and ' if found['joined'] else ''}"


def _control(option: str, value: str | None) -> str | None:
    """Return the words for setting an option to a value, or None if no form has it."""
    if role := next((text for name, text in ROLES.items() if name == option), None):
        column = f"column {value}" if value and value.isdigit() else value
        return f"the role “{role}” for {column}" if column else f"the role “{role}”"
    if option in TICKS:
        return f"the option “{TICKS[option]}”"
    if option in _OTHERS:
        return _OTHERS[option]
    if option not in LABELS:
        return None
    if value is None:
        return f"the setting “{LABELS[option]}”"
    shown = _WORDS_TAKEN.get(option, {}).get(value, value).strip('"')
    return f"“{shown}” under “{LABELS[option]}”"
