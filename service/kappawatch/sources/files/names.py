"""Checks ids, and gives a rater or question one spelling however it was typed."""

from collections import Counter
from collections.abc import Collection

from kappawatch.errors import InvalidInputError
from kappawatch.fields import check_name
from kappawatch.sources.files.entries import Entry
from kappawatch.sources.files.read.cells import SPREADSHEET_ERROR
from kappawatch.values import folded


def check_names(entries: list[Entry]) -> None:
    for field in ("item", "rater", "question"):
        index = Entry._fields.index(field)
        for name, entry in {entry[index]: entry for entry in reversed(entries)}.items():
            try:
                is_error = SPREADSHEET_ERROR.fullmatch(check_name(name).lower()) or name == "#N/A"
                if is_error and not entry.origin.own:
                    raise InvalidInputError(f"{name} is a spreadsheet error")
            except InvalidInputError as error:
                raise entry.origin.source.error(f"the {field} {error}.", entry.line) from None


def typed_key(name: str) -> str:
    return " ".join(folded(name).split())


def spellings(typed: Counter[str], known: Collection[str]) -> dict[str, str]:
    """The one spelling of each name: that which the project or codebook has, otherwise the most frequent."""
    chosen: dict[str, str] = {}
    for name in (*known, *(" ".join(name.split()) for name, _ in typed.most_common())):
        chosen.setdefault(typed_key(name), name)
    distinct = {key for key, count in Counter(map(typed_key, set(known))).items() if count > 1}
    return {name: name if typed_key(name) in distinct and name in known else chosen[typed_key(name)] for name in typed}


def check_one_person(entries: list[Entry], raters: dict[str, str]) -> None:
    """Two spellings that label the same items side by side are more likely two people."""
    merged = {name for name, count in Counter(raters.values()).items() if count > 1}
    seen: dict[tuple[str, str, str], str] = {}
    labels: Counter[str] = Counter()
    clashes: Counter[tuple[str, str]] = Counter()
    for entry in entries if merged else ():
        if not entry.origin.exact and raters[entry.rater] in merged:
            labels[entry.rater] += 1
            other = seen.setdefault((raters[entry.rater], entry.question, entry.item), entry.rater)
            if other != entry.rater:
                clashes[min(other, entry.rater), max(other, entry.rater)] += 1
    for (one, other), count in clashes.items():
        if count >= max(3, max(labels[one], labels[other]) / 2):
            raise next(entry for entry in entries if entry.rater == other).origin.source.error(
                f'"{one}" and "{other}" label the same items. Say --exact-names if they are two raters; if they are '
                "one, spell the name one way."
            )
