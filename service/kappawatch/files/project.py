"""What the project that the labels are for has already."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from kappawatch.domain.declaration import Declaration


@dataclass(frozen=True)
class KnownProject:
    questions: Mapping[str, Declaration] = field(default_factory=dict)
    raters: Collection[str] = ()

    def declaration(self, question: str) -> Declaration:
        """Return the question's declaration, which is empty if the question is new."""
        return self.questions.get(question, Declaration())
