"""The templates, the words and numbers that they format, and the headers that every page has."""

import hashlib
import operator
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kappawatch.connectors.registry import CONNECTORS
from kappawatch.dashboard import charts, links, navigation, remedies
from kappawatch.dashboard.region_drawing import Drawing
from kappawatch.domain import merges
from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.messages import methods, models, overlap, scales, team, wording
from kappawatch.scoring.messages.project import without_advice
from kappawatch.scoring.queries.items import ItemLabel
from kappawatch.scoring.results import AnswerValue

STATIC = Path(__file__).parent / "static"
STYLESHEETS = ("base.css", "parts.css", "figures.css", "regions.css", "preview.css")
LOWEST_DRAWN = -0.2  # of an interval bar; a score below it stands at the edge

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_OUTSIDE_A_PROJECT = {
    "signed_in": False,
    "admin": False,
    "manages": False,
    "role": None,
    "project": None,
    "etag": None,
    "notice": None,
}


def _either(names: Iterable[str]) -> str:
    """Return the names as "a, b or c"."""
    return wording.listed(list(names), "or")


def _figure(value: float | None, threshold: float | None = None) -> str:
    return "–" if value is None else wording.figure(value, threshold).replace("-", "−")


def _signed(points: float | None) -> str:
    return "–" if points is None else f"{'+' if points > 0 else ''}{wording.points(points)}".replace("-", "−")


def _percent(share: float | None) -> str:
    if share is None:
        return "–"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def _place(value: float) -> str:
    """Return where a score stands on an interval bar, as a CSS percentage."""
    return f"{(min(max(value, LOWEST_DRAWN), 1) - LOWEST_DRAWN) / (1 - LOWEST_DRAWN):.1%}"


def _time(time: datetime | None) -> Markup:
    """Return a time element in UTC, which the script turns into "5 minutes ago"."""
    if time is None:
        return Markup("never")
    return Markup('<time datetime="{0:%Y-%m-%dT%H:%M:%SZ}">{0.day} {0:%b %Y, %H:%M} UTC</time>').format(time)


def _by_answer(labels: list[ItemLabel], declaration: Declaration | None) -> list[tuple[AnswerValue, list[ItemLabel]]]:
    """Return the labels grouped by answer: in the order of an ordered scale, or else the commonest first."""
    groups: dict[str, list[ItemLabel]] = {}
    for label in labels:
        groups.setdefault(repr(label.value), []).append(label)
    answers = [(group[0].value, group) for group in sorted(groups.values(), key=len, reverse=True)]
    if declaration and declaration.ordered:
        answers.sort(key=lambda answer: declaration.place_of(str(answer[0])))
    return answers


def _static_link(name: str) -> str:
    """Return a static file's address, which changes with the file so that no browser keeps an old one."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"


templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
templates.filters.update(
    figure=_figure,
    signed=_signed,
    percent=_percent,
    place=_place,
    time=_time,
    number="{:,}".format,
    limit=wording.limit,
    counted=wording.counted,
    either=_either,
    sentence=wording.sentence,
)
templates.tests["contains"] = operator.contains
templates.tests["practical"] = overlap.is_practical
templates.globals.update(
    static={name: _static_link(name) for name in (*STYLESHEETS, "main.js", "icon.svg")},
    stylesheets=STYLESHEETS,
    connectors=CONNECTORS,
    methods=methods,
    merged_name=merges.name_of,
    summing_up=team,
    model_verdicts=models.VERDICT_WORDS,
    scales=scales,
    without_advice=without_advice,
    by_answer=_by_answer,
    draw_regions=Drawing,
    charts=charts,
    remedies_of=remedies.of_fault,
    same_view=links.same_view,
    tab_sections=navigation.sections,
)


def page(template: str, status: int = 200, /, **context: Any) -> Response:
    return HTMLResponse(templates.get_template(template).render(_OUTSIDE_A_PROJECT | context), status, _HEADERS)


def redirect(request: Request, address: str) -> Response:
    """Return a redirect. The page's script gets only the address, since it cannot read a real redirect's."""
    if "kappawatch-script" in request.headers:
        return Response(status_code=204, headers={"Location": address, "Cache-Control": "no-store"})
    return RedirectResponse(address, 303)
