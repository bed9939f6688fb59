"""A process's memory of things that are costly to read and never change."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Thing = TypeVar("Thing")


class Remembered(Generic[Thing]):
    """The things that were used last, each by a key that is new whenever the thing is."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._lock = threading.Lock()
        self._by_key: OrderedDict[Hashable, Thing] = OrderedDict()

    def get(self, key: Hashable, read: Callable[[], Thing]) -> Thing:
        with self._lock:  # so that many readers of a new thing read it once
            if key not in self._by_key:
                self._by_key[key] = read()
            self._by_key.move_to_end(key)
            if len(self._by_key) > self._most:
                self._by_key.popitem(last=False)
            return self._by_key[key]
