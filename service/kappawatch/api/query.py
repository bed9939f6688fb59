"""Query parameters: those that routes share, and the refusal of any that a route would ignore."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, get_args, get_origin

from fastapi import Query, Request, params
from fastapi.dependencies.models import Dependant
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError

from kappawatch.domain.fields import Name

OneQuestion = Annotated[Name | None, Query(description="Needed only where the project has several.")]


def _is_list(annotation: object) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))


class KnownParameters:
    """The query parameters of a route and its dependencies. Ignoring any other would answer another question."""

    def __init__(self, route: Dependant) -> None:
        fields = [field for field in get_flat_params(route) if isinstance(field.field_info, params.Query)]
        self._names = sorted({field.alias for field in fields})
        self._lists = {field.alias for field in fields if _is_list(field.field_info.annotation)}

    def check(self, request: Request) -> None:
        problems = [{"type": "query", "loc": ("query", name), "msg": cause} for name, cause in self._causes(request)]
        if problems:
            raise RequestValidationError(problems)

    def _causes(self, request: Request) -> Iterator[tuple[str, str]]:
        given = Counter(name for name, _ in request.query_params.multi_items())
        for name, count in given.items():
            if name not in self._names:
                yield name, self._unknown(name)
            elif count > 1 and name not in self._lists:
                yield name, f"It takes one value, and was given {count}."

    def _unknown(self, name: str) -> str:
        if not self._names:
            return "This call takes no query parameters."
        (nearest,) = get_close_matches(name.lower(), self._names, n=1, cutoff=0)
        return f'This call has no such parameter. The nearest is "{nearest}", of: {", ".join(self._names)}.'
