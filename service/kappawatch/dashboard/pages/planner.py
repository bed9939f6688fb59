"""The sample-size planner."""

from contextlib import suppress

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.dashboard import forms, overview
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.visits import AnyVisit, OnQuestion, Visit
from kappawatch.domain.errors import InvalidInputError
from kappawatch.scoring.queries import planning
from kappawatch.scoring.queries.planning import Goal

router = page_router()

_FIELD_NAMES = {"kappa0": "the kappa to rule out", "kappa1": "the kappa you expect", "marginals": "shares"}
_LABELS = {"kappa0": "Kappa to rule out", "kappa1": "Kappa you expect", "alpha": "Alpha level", "two_sided": "Test"}


@router.get("/planner")
def planner_page(visit: AnyVisit) -> Response:
    return _planner(visit, 0.6, None)


@router.get(f"{PROJECT}/planner")
def project_planner_page(visit: OnQuestion) -> Response:
    shares = None
    with visit.runtime.database.read() as connection:
        try:
            planning.check_covered(connection, visit.question)
        except InvalidInputError as error:
            return visit.page("planner.html", not_covered=str(error))
        with suppress(InvalidInputError):  # the visitor types them instead
            shares = planning.shares_of(connection, visit.question)
    return _planner(visit, min(overview.policy_of(visit.project, visit.question).threshold, 0.9), shares)


def _planner(visit: Visit, threshold: float, own_shares: list[float] | None) -> Response:
    defaults = {
        "kappa0": f"{threshold:g}",
        "kappa1": f"{min(threshold + 0.15, 0.95):g}",
        "shares": "" if own_shares else "50, 50",
        "alpha": "0.05",
        "power": "0.8",
        "two_sided": "true",
        "dropout": "0",
    }
    given = {name: visit.request.query_params.get(name) or default for name, default in defaults.items()}
    try:
        goal = forms.parse(Goal, {name: value for name, value in given.items() if name != "shares"}, _LABELS)
        plan = planning.plan(goal, planning.parse_shares(given["shares"]) or own_shares or [], _FIELD_NAMES)
    except InvalidInputError as error:
        cause = str(error)
        return visit.page("planner.html", given=given, own_shares=own_shares, refusal=cause[0].upper() + cause[1:])
    result = {"goal": goal, "plan": plan, "curve": planning.curve(goal, plan.marginals)}
    return visit.page("planner.html", given=given, own_shares=own_shares, refusal=None, **result)
