"""Users' own text as it stands in a message. All of it goes through here, so that a report can hide names in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LONGEST = 60
_mask: ContextVar[Callable[[str], str] | None] = ContextVar("mask", default=None)


@contextmanager
def masked_by(mask: Callable[[str], str]) -> Iterator[None]:
    """Apply `mask` to users' text in each message that this thread words meanwhile, before it is cut or quoted."""
    before = _mask.set(mask)
    try:
        yield
    finally:
        _mask.reset(before)


def shortened(text: str, length: int = _LONGEST) -> str:
    """Return the text, cut to `length` characters with an ellipsis if it is longer."""
    if mask := _mask.get():
        text = mask(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def quoted(text: str) -> str:
    """Return the text in quotes, shortened if it is long."""
    return f'"{shortened(text)}"'
