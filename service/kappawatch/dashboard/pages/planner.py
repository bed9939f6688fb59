"""The sample-size planner."""

import re
from contextlib import suppress

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.dashboard import forms, overview
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.visits import AnyVisit, OnQuestion, Visit
from kappawatch.errors import InvalidInputError
from kappawatch.scoring import planning
from kappawatch.scoring.planning import Goal

router = page_router()

_CURVE_CATEGORIES = 40  # each point of the curve solves for their square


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
        goal = forms.parse(Goal, {name: value for name, value in given.items() if name != "shares"})
        plan = planning.plan(goal, planning.parse_shares(given["shares"]) or own_shares or [])
    except InvalidInputError as error:
        return visit.page("planner.html", given=given, own_shares=own_shares, refusal=_in_plain_words(str(error)))
    result = {"goal": goal, "plan": plan, "curve": _curve(goal, plan.marginals)}
    return visit.page("planner.html", given=given, own_shares=own_shares, refusal=None, **result)


def _curve(goal: Goal, shares: list[float]) -> list[tuple[float, int]]:
    """From a little over half the expected gap, since the need grows without bound as the gap closes."""
    gap, curve = goal.kappa1 - goal.kappa0, []
    for sixths in range(4, 15) if len(shares) <= _CURVE_CATEGORIES else (4, 6, 9):
        kappa = round(goal.kappa0 + gap * sixths / 6, 4)
        with suppress(InvalidInputError):  # a kappa that cannot be
            curve.append((kappa, planning.plan(goal.model_copy(update={"kappa1": kappa}), shares).n))
    return sorted(curve)


def _in_plain_words(message: str) -> str:
    """The form's words for the API's fields."""
    words = {"kappa0": "the kappa to rule out", "kappa1": "the kappa you expect", "marginals": "shares"}
    plain = re.sub("|".join(words), lambda found: words[found[0].lower()], message, flags=re.IGNORECASE)
    return plain[0].upper() + plain[1:]
