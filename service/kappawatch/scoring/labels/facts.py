"""What a recent window takes from all of a question's labels, kept for when only its own items are loaded."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from kappawatch.stats.arrays import Bools

Fact = TypeVar("Fact")


class UnknownFactError(LookupError):
    """The last whole pass had no need of a fact, so it takes another to find it."""


@dataclass(frozen=True)
class AllTimeFacts:
    """A whole pass notes each fact as it computes it, and the recent passes that follow recall it.

    A fact stays in memory, so it must not hold anything for each label.
    """

    noted: dict[Hashable, Any] = field(default_factory=dict)
    what_if: tuple[Hashable, ...] = ()  # how these labels differ from the scored ones
    is_recalling: bool = False
    far_categories: Bools | None = None  # a mask of those whose windows reach back past the loaded items

    def get(self, name: Hashable, compute: Callable[[], Fact]) -> Fact:
        """Return a fact. `compute` is called only where all labels are loaded."""
        key = *self.what_if, name
        if not self.is_recalling:
            self.noted[key] = compute()
        elif key not in self.noted:
            raise UnknownFactError(key)
        fact: Fact = self.noted[key]
        return fact

    def supposing(self, *change: Hashable) -> "AllTimeFacts":
        """Return the facts of the same labels after a change, such as leaving out some raters."""
        return replace(self, what_if=(*self.what_if, change))

    def recalling(self, far_categories: Bools) -> "AllTimeFacts":
        """Return these facts for a recent pass."""
        return replace(self, is_recalling=True, far_categories=far_categories)
