"""Refuses JSON that would be too large in memory, before it is parsed.

Three bytes, `[],`, become a Python object of 64, and the parser lets no other request run meanwhile.
"""

import numpy as np

from kappawatch.domain.errors import InvalidInputError, TooLargeError

_ALL_BUT_MARKS = bytes(set(range(256)) - set(b'",[]{}'))
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_CHUNK = 2**20


def check(body: bytes, *, values: int, containers: int, nesting: int | None = None) -> None:
    """Refuse a body that has too many values, too many lists and objects (`containers`), or too deep a nesting.

    What is no JSON passes, for the parser to refuse.
    """
    marks = body.translate(_BRACES_AS_BRACKETS, _ALL_BUT_MARKS)
    if len(marks) <= min(values, containers) and (nesting is None or marks.count(b"[") <= nesting):
        return
    if b"\0" not in body:  # otherwise it is not UTF-8, and marks within text count too
        marks = _marks_outside_text(body)
    if marks.count(b",") >= values:
        raise TooLargeError(f"The body holds more than {values:,} JSON values. Nothing was stored; send it in parts.")
    if marks.count(b"[") > containers:
        raise TooLargeError(f"The body holds more than {containers:,} lists and objects. Nothing was stored.")
    if nesting is not None and _are_deeper(marks, nesting):
        raise InvalidInputError(f"The body is nested more than {nesting} levels deep.")


class Outline:
    """The structure of JSON in UTF-8, without its values."""

    def __init__(self, body: bytes) -> None:
        self._marks = _marks_outside_text(body)

    def count_containers(self) -> int:
        return self._marks.count(b"[")

    def is_deeper(self, nesting: int) -> bool:
        return _are_deeper(self._marks, nesting)


def _marks_outside_text(body: bytes) -> bytes:
    """Return the commas, brackets and closing quotes that stand in no string. Braces count as brackets."""
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    codes = np.frombuffer(unescaped.translate(_BRACES_AS_BRACKETS, _ALL_BUT_MARKS), np.uint8)
    in_text = np.logical_xor.accumulate(codes == ord('"'))
    return codes[~in_text].tobytes()


def _are_deeper(marks: bytes, nesting: int) -> bool:
    brackets = np.frombuffer(marks.translate(None, b'",'), np.uint8)
    depth = 0
    for start in range(0, len(brackets), _CHUNK):  # a depth takes eight times the memory of its bracket
        depths = depth + np.where(brackets[start : start + _CHUNK] == ord("["), 1, -1).cumsum()
        if depths.max() > nesting:
            return True
        depth = depths[-1]
    return False
