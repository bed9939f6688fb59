"""What tells one alert from another."""

import hashlib
import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from kappawatch.alerting.notifications import Finding
from kappawatch.domain.policy import SubjectKind
from kappawatch.scoring.results import Flag

_N_RATERS_IN_SUBJECT = {"rater": 1, "model": 1, "neglect": 1, "pair": 2}


class Identity(NamedTuple):
    """What an alert is about. It holds no window, since one alert stands for its subject in both."""

    question: str | None
    kind: SubjectKind | Literal["fault"]
    subject: tuple[str, ...]
    against_gold: bool = False

    @classmethod
    def of(cls, about: Finding | Flag) -> "Identity":
        return cls(about.question, about.kind, tuple(about.subject), about.against_gold)

    @property
    def key(self) -> str:
        """The digest that an alert is stored under. Were it to change, every open alert would be announced again."""
        fields = [self.question, self.kind, self.subject, self.against_gold]
        return hashlib.sha256(json.dumps(fields).encode()).hexdigest()


def key_of(about: Finding | Flag) -> str:
    return Identity.of(about).key


def raters_in(kind: str, subject: Sequence[str]) -> list[str]:
    """Return the names in a subject that are raters', which come first. A category may have a rater's name."""
    return list(subject[: _N_RATERS_IN_SUBJECT.get(kind, 0)])
