"""Turns Python's, numpy's and pandas' values into those of JSON. Each `ValueError` continues a field's name."""

import math
import sys
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from typing import Any
from uuid import UUID


def plain(cell: Any) -> Any:
    """Return the cell as JSON's types: a whole float as an integer, and any mark for a missing value as None."""
    if cell is None or type(cell) in (str, int, bool):
        return cell
    if isinstance(cell, Enum):
        return plain(cell.value)
    if isinstance(cell, float | Decimal):
        return _number(float(cell))
    if isinstance(cell, str | UUID):
        return str(cell)
    if _is_pandas_gap(cell):  # before dates, since NaT is one
        return None
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, Mapping):
        return {str(plain(key)): plain(value) for key, value in cell.items()}
    if isinstance(cell, set | frozenset):
        return sorted(map(plain, cell), key=str)
    if isinstance(cell, list | tuple | range):
        return [plain(member) for member in cell]
    return _from_numpy(cell)


def plain_id(cell: Any) -> Any:
    """Return an item's, rater's or question's id, refusing a float so large that two ids could have become one."""
    if isinstance(cell, Decimal) and not cell.is_nan():  # as databases give long ids
        return f"{cell:f}"
    name = plain(cell)
    is_float = isinstance(cell, Real) and not isinstance(cell, Integral)
    if is_float and isinstance(name, int) and cell + 1 - cell != 1:
        raise ValueError(f"is the float {cell}, which cannot hold an id exactly; read the column as text")
    return name


def is_blank(value: object) -> bool:
    """Return whether a plain value is missing, or is text with nothing in it."""
    return value is None or (isinstance(value, str) and not value.strip())


def _number(number: float) -> int | float | None:
    if math.isnan(number):
        return None
    if math.isinf(number):
        raise ValueError("is infinite")
    return int(number) if number.is_integer() else number


def _is_pandas_gap(cell: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and (cell is pandas.NA or cell is pandas.NaT)


def _from_numpy(cell: Any) -> Any:
    """Return a numpy scalar, or an array or anything that gives one, as JSON's types."""
    numpy = sys.modules.get("numpy")
    if numpy is not None and hasattr(cell, "__array__"):
        array = numpy.asanyarray(cell)
        if array.ndim:
            return [plain(member) for member in array]
        if array.dtype.kind == "f" and array is not numpy.ma.masked:
            return _number(float(str(array)))  # by its digits, so that a float32's 0.1 stays 0.1
        if array.dtype.kind == "M":
            return plain(array.astype("datetime64[us]").tolist())
        if array.dtype.kind in "biufU":
            return plain(array.tolist())
    raise ValueError(f"is of the type {type(cell).__name__}, which cannot be sent")
