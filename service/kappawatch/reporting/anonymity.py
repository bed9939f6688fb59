"""Keeps raters' names out of a report.

Raters and teams get aliases before anything is scored, so no sentence is ever worded with a name. What users have
typed, such as a category or an attribute's value, may hold one all the same. That is masked on its way into a
sentence, so no sentence has to be taken apart, and afterwards in every other field.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

from kappawatch.alerting.identity import raters_in
from kappawatch.alerting.notifications import Finding
from kappawatch.domain import quoting
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.reporting.masking import NameMask, words_in
from kappawatch.store.projects.raters import Rater

Masked = TypeVar("Masked")

_TITLES = {"human": "Rater", "model": "Model", "gold": "Gold"}
_ALIAS_WORDS = {"rater", "model", "gold", "team", "anonymous"}
_SHORTEST_ID = 3
_SENTENCE_FIELDS = {"message", "notes", "reason", "why_no_alert"}
_KEYWORD_FIELDS = {
    "band", "cause", "decided_by", "judged_by", "kind", "leaning", "reason_code", "role", "scale", "standing",
    "status", "suppressed_by", "template", "verdict", "weights", "window",
}  # fmt: skip
_STILL_OPEN = "This alert is still open. Its wording is left out, since it may name raters."


class Anonymiser:
    def __init__(self, raters: Sequence[Rater]) -> None:
        people = [rater for rater in raters if not is_anonymous(rater.name)]
        self._team_aliases = _numbered("Team", {rater.team for rater in raters if rater.team})
        self._aliases: dict[str, str] = {}
        for role, title in _TITLES.items():
            self._aliases |= _numbered(title, [rater.name for rater in people if rater.role == role])
        # In the aliases' order, since that of the names would tell who is who.
        self.raters = sorted(map(self._renamed, raters), key=lambda rater: rater.name)

        self._own_words = {*self._aliases.values(), *self._team_aliases.values()}
        names = [name for name in _names_of(people) if name.casefold() not in _ALIAS_WORDS]
        self._without_names = cache(NameMask(names).apply)

    def wording(self) -> AbstractContextManager[None]:
        """Return a context in which sentences are worded without the names in users' text."""
        return quoting.masked_by(self._mask)

    def masked(self, value: Masked, *, is_worded_here: bool = False) -> Masked:
        """Return a copy of a text, a result or a list of them, with a dot for each letter of a name.

        Sentences from within `wording` stay as they are. Dots for one of our own words would give that name away.
        """
        return self._masked(value, "", _KEYWORD_FIELDS | _SENTENCE_FIELDS if is_worded_here else _KEYWORD_FIELDS)

    def _masked(self, value: Masked, field: str, kept: set[str]) -> Masked:
        found: Any = value
        if field in kept:
            return value
        if field == "url":
            found = None
        elif field == "path":
            found = ""
        elif isinstance(value, BaseModel):
            found = value.model_copy(update={name: self._masked(each, name, kept) for name, each in value})
        elif isinstance(value, list):
            found = [self._masked(each, field, kept) for each in value]
        elif isinstance(value, dict):
            found = {key: self._masked(each, "", kept) for key, each in value.items()}
        elif isinstance(value, str):
            found = self._mask(value)
        copy: Masked = found
        return copy

    def reworded(self, alert: Finding, fresh: Iterable[Finding]) -> Finding:
        """Return an open alert under aliases. `fresh` are the findings on the same question, worded with them."""
        subject = [self._aliases.get(name, "(erased)") for name in raters_in(alert.kind, alert.subject)]
        if alert.kind == "team":
            subject = [self._team_aliases.get(name, "a former team") for name in alert.subject]
        if alert.kind in ("team", "pair"):
            subject.sort()
        subject += alert.subject[len(subject) :]
        for each in fresh:
            if (each.kind, each.subject, each.against_gold) == (alert.kind, subject, alert.against_gold):
                return each
        kept = alert.model_dump(include={"kind", "question", "window", "against_gold", "status"})
        return Finding(**kept, subject=subject, message=_STILL_OPEN, path="")

    def _renamed(self, rater: Rater) -> Rater:
        alias = self._aliases.get(rater.name, rater.name)
        return replace(rater, name=alias, display_name=None, team=self._team_aliases.get(rater.team or ""))

    def _mask(self, text: str) -> str:
        # A rater may really be called "Rater 1".
        return text if text in self._own_words else self._without_names(text)


def _numbered(title: str, names: Iterable[str]) -> dict[str, str]:
    """Return an alias for each name, in an order that is drawn anew each time."""
    shuffled = list(names)
    random.SystemRandom().shuffle(shuffled)
    width = len(str(len(shuffled)))
    return {name: f"{title} {number:0{width}}" for number, name in enumerate(shuffled, 1)}


def _names_of(people: Sequence[Rater]) -> Iterator[str]:
    """Yield the names of raters and teams, and the single words of those that stand for one person."""
    team_sizes = Counter(rater.team for rater in people)
    yield from (team for team in team_sizes if team and len(team) > 1 and not team.isdigit())
    for rater in people:
        own_team = rater.team if team_sizes[rater.team] == 1 else None
        for name in filter(None, (rater.name, rater.display_name, own_team)):
            without_domain = name.partition("@")[0] or name
            yield from (word for word in words_in(without_domain) if len(word) > 1)
            if len(without_domain) >= _SHORTEST_ID and not without_domain.isdigit():
                yield without_domain  # an id such as A1B2C3 has no word
