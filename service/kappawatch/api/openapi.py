"""Completes the OpenAPI document with what holds for many routes: problem documents and the CSV form of lists."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from pydantic.json_schema import models_json_schema

from kappawatch.api.problems import MEDIA_TYPE, Problem
from kappawatch.connectors.registry import CONNECTORS

Json = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_PROBLEMS = {
    400: "The body is not valid JSON.",
    401: "The token is unknown or has been revoked.",
    403: "This token belongs to another project.",
    404: 'There is no project "reviews".',
    409: "Alert 7 has already resolved.",
    413: "The body is too large.",
    415: "Send the body as JSON, with the header Content-Type: application/json.",
    422: "threshold: Input should be less than or equal to 1",
    429: "Too many queries over all labels are running. Send the request again in a moment.",
    503: "The database is unavailable. Send the request again in a moment.",
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_LABEL = {
    "item": "review-1",
    "rater": "ana",
    "question": "label",
    "value": "positive",
    "received_at": "2025-03-04T09:30:00Z",
    "adjudication": False,
    "retest": False,
    "current": True,
    "role": "human",
    "item_attributes": {"language": "ja"},
    **dict.fromkeys(("labeled_at", "entered_by", "unscored", "item_url", "item_text")),
}
_CSV = {"schema": {"type": "string", "description": "With `format=csv`: the whole list, a column for each field."}}


def completed(document: Json) -> Json:
    """Return the document with each route's problem replies and CSV form added."""
    components = document["components"]
    _, definitions = models_json_schema([(Problem, "serialization")], ref_template=f"{_SCHEMAS}{{model}}")
    components["schemas"] |= definitions["$defs"]
    for unused in ("HTTPValidationError", "ValidationError"):  # FastAPI's own form of a 422
        del components["schemas"][unused]
    components["schemas"]["Label"]["examples"] = [_LABEL]
    components["securitySchemes"] |= _signature_schemes()
    components["responses"] = {str(status): _problem(status, detail) for status, detail in _PROBLEMS.items()}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            replies = operation["responses"]
            replies |= {
                str(status): {"$ref": f"#/components/responses/{status}"}
                for status in _statuses(path, method, operation)
            }
            if any(parameter["name"] == "format" for parameter in operation.get("parameters", ())):
                replies["200"]["content"].setdefault("text/csv", _CSV)
            operation.setdefault("security", [])
    return document


def _signature_schemes() -> Json:
    signatures = [connector.signature for connector in CONNECTORS.values() if connector.signature]
    return {
        each.scheme: {"type": "apiKey", "in": "header", "name": each.header, "description": each.description}
        for each in signatures
    }


def _statuses(path: str, method: str, operation: Json) -> Iterator[int]:
    if "security" in operation:
        yield from (401, 403)
    if "{" in path:
        yield 404
    if path.startswith("/api/"):
        yield from (422, 429) if method == "get" or path.endswith("/imports") else (422,)
    elif "parameters" in operation:
        yield 422
    if method != "get":
        yield 409
    if "requestBody" in operation:
        yield from (400, 413, 415)
    if path != "/healthz":
        yield 503


def _problem(status: int, detail: str) -> Json:
    title = HTTPStatus(status).phrase
    example = Problem(title=title, status=status, detail=detail).model_dump(exclude_none=True)
    content = {MEDIA_TYPE: {"schema": {"$ref": f"{_SCHEMAS}Problem"}, "example": example}}
    return {"description": title, "content": content, **({"headers": _RETRY_AFTER} if status in (429, 503) else {})}
