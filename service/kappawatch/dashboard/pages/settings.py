"""A project's settings."""

import re
from typing import Any, get_args

from fastapi import Response
from pydantic import BaseModel, Field

from kappawatch.api.access import PROJECT
from kappawatch.api.bodies import MarkerChanges, NewMarker, NewToken, ProjectChanges, QuestionChanges, RaterChanges
from kappawatch.api.paging import RowId
from kappawatch.dashboard import channel_forms, forms, overriding
from kappawatch.dashboard.access import ManageRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.sessions import Notice
from kappawatch.dashboard.visits import InProject, OnQuestion, ProjectVisit, QuestionVisit
from kappawatch.domain import clock, limits, merges
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.fields import Name, TeamName, Text
from kappawatch.domain.policy import DEFAULTS, Policy, SubjectKind, ThresholdKind
from kappawatch.jobs import removal
from kappawatch.notify.channels import manage
from kappawatch.scoring.messages.wording import counted
from kappawatch.store.projects import attribute_deletion, markers, projects, questions, raters, tokens
from kappawatch.store.tools import declarations

router = page_router(ManageRoute, PROJECT)

_RATERS_SHOWN = 12
_SAVED = "Saved. The scores follow in a few seconds."
_LABELS = {  # of the fields whose names do not say what the page calls them
    "min_overlap": "Shared items needed",
    "recent_labels": "Recent window",
    "remind_hours": "Remind every, in hours",
    "model_margin": "Margin for a model",
    "score_first": "Labels scored per item",
    "project": "Threshold for the project",
    **{kind: f"Threshold for a {kind}" for kind in get_args(ThresholdKind) if kind != "project"},
}
_QUESTION_LABELS = {
    "weights": "Credit for near misses",
    "min_iou": "Least overlap of regions",
    "threshold": "Its own threshold",
    "category_thresholds": "Threshold",
}


@router.get("/settings")
def settings_page(visit: InProject, find: str = "") -> Response:
    project = visit.project
    with visit.runtime.database.read() as connection:
        team = [rater for rater in raters.of_project(connection, project.id) if not is_anonymous(rater.name)]
        stored = {
            "questions": visit.health.questions.values(),
            "markers": markers.of_project(connection, project.id),
            "tokens": tokens.valid(connection, project.id),
        }
    matching = [rater for rater in team if find.strip().casefold() in f"{rater.name} {rater.shown}".casefold()]
    matching.sort(key=lambda rater: rater.role == "human" and not rater.excluded)
    return visit.page(
        "settings.html",
        **stored,
        raters=matching[:_RATERS_SHOWN],
        n_matching=len(matching),
        find=find,
        shown={rater.name: rater.shown for rater in team},
        teams=sorted({rater.team for rater in team if rater.team}),
        token_roles=tokens.handed_out_by(visit.caller.role),
        channels=manage.of_project(visit.runtime, project) if visit.caller.may("admin") else [],
        channel_forms=channel_forms.all_forms(),
        defaults=DEFAULTS,
        policy=Policy.of(project.overrides),
    )


@router.post("/settings")
def change_project(visit: InProject, fields: Fields) -> Response:
    edits = forms.edited(fields)
    by_kind = {kind: edits.pop(name) for kind in get_args(SubjectKind) if (name := f"threshold_of_{kind}") in edits}
    with visit.runtime.database.write() as connection:
        projects.lock(connection, visit.project.id)
        stored = projects.get(connection, visit.project.slug).overrides.kind_thresholds or {}
        kind_thresholds = forms.filled(dict([*stored.items(), *by_kind.items()]))
        changes = forms.parse(ProjectChanges, {**edits, "kind_thresholds": kind_thresholds or None}, _LABELS)
        projects.change(connection, visit.project.id, changes.model_dump(exclude_unset=True))
        saved = projects.get(connection, visit.project.slug).overrides
        known = questions.of_project(connection, visit.project.id).values()
    edited = {*by_kind, *(edits.keys() & {"threshold"})}
    return back_to_settings(visit, Notice(text=_SAVED, details=overriding.of_project(saved, edited, known)))


@router.post("/settings/question")
def change_question(visit: OnQuestion, fields: Fields) -> Response:
    question = _asked(visit)
    changes: dict[str, Any] = forms.edited(fields)
    if "scale" in changes and "weights" in fields:
        changes["weights"] = fields["weights"]  # or the new scale would drop those that the form shows
    if "categories" in changes:
        changes["categories"] = forms.lines(changes["categories"]) or None
        if changes["categories"] == forms.lines("\n".join(question.declaration.names)):
            del changes["categories"]  # they stay as they were spelled
        elif len(typed := changes["categories"] or []) == 1 and re.search("[,;]", typed[0]):
            raise InvalidInputError("Write each category on a line of its own.")
    if changes.get("weights") == "matrix":
        del changes["weights"]
    _change_question(visit, question.name, changes)
    details = overriding.of_question(question.overrides, visit.project.overrides) if changes.get("threshold") else []
    return back_to_settings(visit, Notice(text=_SAVED, details=details))


@router.post("/settings/question/delete")
def delete_question(visit: InProject, question: Name) -> Response:
    removal.delete_question(visit.runtime, visit.project, question)
    return visit.done("The question and its labels have been deleted.", visit.links.to("settings", question=None))


@router.post("/settings/attribute/delete")
def delete_attribute(visit: InProject, attribute: Name) -> Response:
    attribute_deletion.delete(visit.runtime.database, visit.project.id, attribute)
    return visit.done("The attribute has been deleted. The scores follow in a few seconds.", visit.links.to("slices"))


@router.post("/settings/category")
def change_category(visit: OnQuestion, category: Name, fields: Fields) -> Response:
    question = _asked(visit)
    thresholds = forms.filled((question.overrides.category_thresholds or {}) | {category: fields.get("threshold")})
    _change_question(visit, question.name, {"category_thresholds": thresholds or None})
    return back_to_settings(visit, _SAVED)


@router.post("/settings/merge")
def merge_categories(visit: OnQuestion, a: Text, b: Text) -> Response:
    question = _asked(visit)
    _change_question(visit, question.name, {"merge": merges.joining(question.declaration, a, b)})
    return back_to_settings(
        visit, "Merged for scoring. The labels stay as they are, and the scores follow in a few seconds."
    )


@router.post("/settings/unmerge")
def unmerge_categories(visit: OnQuestion, category: Text) -> Response:
    question = _asked(visit)
    _change_question(visit, question.name, {"merge": merges.without(question.declaration, category)})
    return back_to_settings(visit, _SAVED)


@router.post("/settings/rater")
def change_rater(visit: InProject, rater: Name, fields: Fields) -> Response:
    changes = _rater_changes(fields)
    with visit.runtime.database.write() as connection:
        raters.put(connection, visit.project.id, rater, **changes)
    return back_to_settings(visit, _SAVED)


class _RaterRow(BaseModel):
    rater: Name


@router.post("/settings/raters")
def change_raters(visit: InProject, fields: Fields) -> Response:
    changes_of = {}
    for row in forms.rows(fields):
        name = forms.parse(_RaterRow, forms.filled({"rater": row.pop("rater", None)})).rater
        if changes := _rater_changes(row):
            changes_of[name] = changes
    if not changes_of:
        return back_to_settings(visit, "No rater was changed.")
    with visit.runtime.database.write() as connection:
        for name, changes in changes_of.items():
            raters.put(connection, visit.project.id, name, **changes)
    return back_to_settings(visit, f"Saved {counted(len(changes_of), 'rater')}. The scores follow in a few seconds.")


def _rater_changes(fields: dict[str, str | None]) -> dict[str, Any]:
    edits: dict[str, Any] = forms.edited({"excluded": None, **fields})  # an unticked box is not sent
    if "excluded" in edits:
        edits["excluded"] = edits["excluded"] or False
    return forms.parse(RaterChanges, edits, {"display_name": "Shown as"}).model_dump(exclude_unset=True)


class _TeamMembers(BaseModel):
    team: TeamName
    raters: list[Name] = Field(min_length=1, max_length=limits.PAGE)


@router.post("/settings/team")
def fill_team(visit: InProject, fields: Fields) -> Response:
    typed = {"team": fields.get("team") or "", "raters": forms.lines(fields.get("raters"))}
    given = forms.parse(_TeamMembers, typed, {"team": "Name of the team", "raters": "Its raters"})
    with visit.runtime.database.write() as connection:
        raters.put_in_team(connection, visit.project.id, given.raters, given.team)
    return back_to_settings(visit, _SAVED)


@router.post("/markers")
def add_marker(visit: InProject, fields: Fields) -> Response:
    new = forms.parse(NewMarker, forms.filled(fields), {"at": "When"})
    at, by = new.at or clock.now(), visit.caller.name
    with visit.runtime.database.write() as connection:
        markers.add(connection, visit.project.id, new.note, at, starts_scoring=new.starts_scoring, by=by)
    return back_to_settings(visit, "The marker has been added.")


@router.post("/markers/{marker_id}")
def change_marker(visit: InProject, marker_id: RowId, fields: Fields) -> Response:
    changes = forms.parse(MarkerChanges, fields)
    with visit.runtime.database.write() as connection:
        markers.set_start(
            connection, visit.project.id, marker_id, starts_scoring=changes.starts_scoring, by=visit.caller.name
        )
    return back_to_settings(visit, _SAVED)


@router.post("/markers/{marker_id}/delete")
def delete_marker(visit: InProject, marker_id: RowId) -> Response:
    with visit.runtime.database.write() as connection:
        markers.remove(connection, visit.project.id, marker_id)
    return back_to_settings(visit, "The marker has been deleted.")


@router.post("/tokens")
def create_token(visit: InProject, fields: Fields) -> Response:
    new = forms.parse(NewToken, fields, {"name": "Who or what it is for"})
    with visit.runtime.database.write() as connection:
        token, secret = tokens.hand_out(
            connection, visit.project.id, clock.now(), by=visit.caller.role, **new.model_dump()
        )
    text = f"Copy the new {token.role} token. It is shown only this once."
    return back_to_settings(visit, Notice(text=text, secret=secret))


@router.post("/tokens/{token_id}/revoke")
def revoke_token(visit: InProject, token_id: RowId) -> Response:
    with visit.runtime.database.write() as connection:
        tokens.withdraw(connection, visit.project.id, token_id, clock.now(), by=visit.caller.role)
    return back_to_settings(visit, "The token has been revoked.")


def _asked(visit: QuestionVisit) -> questions.Question:
    if visit.question is None:
        raise NotFoundError("This project has no question yet.")
    return visit.question


def _change_question(visit: ProjectVisit, name: str, fields: dict[str, Any]) -> None:
    changes = forms.parse(QuestionChanges, fields, _QUESTION_LABELS)
    with visit.runtime.database.write() as connection:
        declarations.change_by_hand(connection, visit.project.id, name, changes.model_dump(exclude_unset=True))


def back_to_settings(visit: ProjectVisit, notice: Notice | str) -> Response:
    return visit.done(notice, visit.links.to("settings"))
