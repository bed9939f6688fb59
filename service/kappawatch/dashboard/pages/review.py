"""The review queue, and the rulings that it leaves."""

import json
from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Path, Request, Response
from pydantic import JsonValue

from kappawatch.api.access import PROJECT
from kappawatch.api.paging import Cursor, cursor_of, place_of
from kappawatch.consensus import job, lists, review, rulings
from kappawatch.consensus.rulings import LONGEST_NOTE, NewRuling, RulingBook
from kappawatch.dashboard import forms
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.links import Links
from kappawatch.dashboard.pages.items import ListPart, Start, asked_filter, reading
from kappawatch.dashboard.visits import OnQuestion, QuestionVisit
from kappawatch.domain import clock
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Text
from kappawatch.domain.quoting import quoted
from kappawatch.store.consensus import claims, fits
from kappawatch.store.projects import projects

router = page_router(prefix=PROJECT)

_RULINGS = 50
_OWN_LATEST = 3
_CATEGORIES = 40


@router.get("/review")
def review_page(visit: OnQuestion, cursor: Cursor = "") -> Response:
    """Show one item to settle. The page does not refresh itself, so that no key settles an item that is not in view."""
    asked, only = asked_filter(visit)
    if not cursor and "kappawatch-script" not in visit.request.headers:  # no fit between one ruling and the next
        job.prepare_read(visit.runtime, visit.project.id)
    with reading(visit) as labels:
        connection, question = labels.connection, labels.question
        queue = lists.queue(labels, visit.window, only)
        turn = review.next_turn(labels, queue, place_of(cursor), lambda item_ids: _take_first(visit, item_ids))
        book = question and RulingBook(connection, visit.project.id, question)
        latest = book.latest_by(visit.session.caller.name, _OWN_LATEST) if book else []
        is_stale = fits.is_stale(connection, visit.project.id)
    return visit.page(
        "review.html",
        etag=None,
        turn=turn,
        n_left=len(queue),
        skip=cursor_of(turn.place) if turn else None,
        has_skipped=bool(cursor),
        only=only,
        asked=asked,
        latest=latest,
        is_stale=is_stale,
        no_links=Links(None),
        longest_note=LONGEST_NOTE,
    )


def _take_first(visit: QuestionVisit, item_ids: Sequence[int]) -> int | None:
    """Return the first item that nobody else has open, and keep it from them. Who cannot rule keeps nothing."""
    if not item_ids or visit.question is None or not visit.caller.may("manage"):
        return next(iter(item_ids), None)
    with visit.runtime.database.write() as connection:
        projects.lock(connection, visit.project.id)
        return claims.take_first(connection, visit.question.id, visit.session.id, item_ids, clock.now())


async def _ticked(request: Request) -> list[str]:
    return [each for each in (await request.form()).getlist("ticked") if isinstance(each, str)]


@router.post("/rulings")
def add_ruling(visit: OnQuestion, fields: Fields, ticked: Annotated[list[str], Depends(_ticked)]) -> Response:
    given = {"item": _from_json(fields.get("item")), "value": _chosen(fields, ticked), "note": fields.get("note")}
    new = forms.parse(NewRuling, given, {"value": "Answer"})
    with visit.runtime.database.write() as connection:
        book = RulingBook.to_write(connection, visit.project.id, visit.links.question)
        book.add(new, visit.session.caller.name, clock.now())
    return visit.done(f"Settled {quoted(new.item)}.", visit.links.to("review"))


def _chosen(fields: dict[str, str | None], ticked: list[str]) -> JsonValue:
    """Return the value of the button that was pressed, or else what was ticked or typed."""
    if choice := fields.get("choice"):
        return _from_json(choice)
    if fields.get("several"):
        return list(map(_from_json, ticked))
    if not fields.get("typed"):
        raise InvalidInputError("Choose an answer, or type another.")
    return fields["typed"]


def _from_json(text: str | None) -> JsonValue:
    """Return a value that the page wrote as JSON, since a browser would change the line breaks in plain text."""
    try:
        value: JsonValue = json.loads(text or "")
    except (ValueError, RecursionError):
        raise InvalidInputError("The form is incomplete. Load the page again.") from None
    return value


@router.post("/rulings/{ruling_id}/take-back")
def take_back_ruling(visit: OnQuestion, ruling_id: Annotated[int, Path(ge=1, lt=2**63)]) -> Response:
    with visit.runtime.database.write() as connection:
        item = rulings.take_back(connection, visit.project.id, ruling_id, clock.now())
    return visit.done(f"The ruling on {quoted(item)} is taken back.", visit.links.to("rulings"))


@router.get("/rulings")
def rulings_page(
    visit: OnQuestion, category: Text | None = None, with_note: bool = False, start: Start = 0, cursor: Cursor = ""
) -> Response:
    asked = {"category": category, "with_note": "true" if with_note else None}
    if visit.question is None:
        return visit.page("rulings.html", rulings=[], counts=[], n_all=0, asked=asked, part=ListPart(0, _RULINGS, 0))
    with visit.runtime.database.read() as connection:
        book = RulingBook(connection, visit.project.id, visit.question)
        everything = book.listed(with_note=with_note)
        counts = book.count_by_category(everything).most_common(_CATEGORIES)
        if (declaration := visit.question.declaration).ordered:
            counts.sort(key=lambda counted: declaration.place_of(counted[0]))
        found = book.choosing(everything, category)
        if after := place_of(cursor):
            start = sum(1 for ruling in found.values() if ruling.label_id >= after[0])
        shown = book.describe(dict(list(found.items())[start : start + _RULINGS]))
    part = ListPart(start, _RULINGS, len(found), str(shown[-1].id) if shown else None)
    return visit.page("rulings.html", rulings=shown, counts=counts, n_all=len(everything), asked=asked, part=part)
