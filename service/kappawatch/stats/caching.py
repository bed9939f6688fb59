"""A cached property that makes no instance wait for another."""

import functools
import threading
from collections.abc import Callable
from typing import Any, Self, TypeVar, overload
from weakref import WeakValueDictionary

_Value = TypeVar("_Value")


class cached_property(functools.cached_property[_Value]):  # noqa: TID251
    """A property that is computed once for each instance, even if several threads ask at the same time.

    The standard one will not do. On Python 3.11 it has one lock for all instances, so a huge project stalls small
    ones. Later it has none, so the two threads of a recompute both do the work.
    """

    def __init__(self, func: Callable[[Any], _Value]) -> None:
        super().__init__(func)
        self._guard = threading.Lock()
        # By the instance's id, and only while a thread uses the lock. On the instance it would prevent pickling.
        self._locks: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()

    @overload
    def __get__(self, instance: None, owner: type[Any] | None = None) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type[Any] | None = None) -> _Value: ...

    def __get__(self, instance: object, owner: type[Any] | None = None) -> Any:
        if instance is None:
            return self
        assert self.attrname is not None
        with self._guard:
            lock = self._locks.setdefault(id(instance), threading.RLock())
        cache = vars(instance)
        with lock:
            if self.attrname not in cache:
                cache[self.attrname] = self.func(instance)
            return cache[self.attrname]
