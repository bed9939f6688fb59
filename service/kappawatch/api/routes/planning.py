"""The sample-size planner."""

from kappawatch.api.access import CurrentRuntime, ProjectToRead, Reader, guarded_router, project_router
from kappawatch.api.query import OneQuestion
from kappawatch.scoring.queries import planning
from kappawatch.scoring.queries.planning import Goal, GoalWithShares, SamplePlan
from kappawatch.store.projects import questions

router = guarded_router("planning")
per_project = project_router("planning")


@router.post("/sample-size")
def sample_size(_: Reader, goal: GoalWithShares) -> SamplePlan:
    """How many items two raters must share to tell `kappa1` from `kappa0`, for unweighted kappa."""
    return planning.plan(goal, goal.marginals)


@per_project.post("/sample-size")
def project_sample_size(
    runtime: CurrentRuntime, project: ProjectToRead, goal: Goal, question: OneQuestion = None
) -> SamplePlan:
    """The same, with the category shares of this project."""
    with runtime.database.read() as connection:
        shares = planning.shares_of(connection, questions.choose(connection, project.id, question))
    return planning.plan(goal, shares)
