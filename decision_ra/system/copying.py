"""A deep copy that is quick, since it shares whatever cannot change."""

import io
import pickle
from typing import Any, TypeVar

from pydantic import BaseModel

T = TypeVar("T")


class Unchanging:
    """Copies share it, as they do frozen models."""

    __slots__ = ()


class Shared(tuple[T, ...], Unchanging):
    """Of items that never change."""

    __slots__ = ()


def deep_copy(original: T) -> T:
    shared: list[object] = []
    file = io.BytesIO()

    class Pickler(pickle.Pickler):
        def reducer_override(self, value: object) -> Any:
            if not {BaseModel, Unchanging}.isdisjoint(type(value).__mro__):
                shared.append(value)
                return _shared_value, (len(shared) - 1,)
            return NotImplemented

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return shared.__getitem__ if name == _shared_value.__name__ else super().find_class(module, name)

    Pickler(file, pickle.HIGHEST_PROTOCOL).dump(original)
    file.seek(0)
    copy: T = Unpickler(file).load()
    return copy


def _shared_value(number: int) -> None:
    """Only its name is used."""
