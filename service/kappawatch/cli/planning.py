"""The `sample-size` command."""

from typing import Annotated

import typer

from kappawatch.cli.startup import open_runtime
from kappawatch.domain.errors import InvalidInputError
from kappawatch.scoring.queries import planning
from kappawatch.store.projects import projects, questions

app = typer.Typer()


@app.command()
def sample_size(
    kappa0: Annotated[float, typer.Option(help="The kappa to rule out.")],
    kappa1: Annotated[float, typer.Option(help="The kappa that you expect.")],
    marginals: Annotated[str | None, typer.Option(help="Each category's share, as 0.4,0.5,0.1 or 40,50,10.")] = None,
    project: Annotated[str | None, typer.Option(help="Take the shares from this project instead.")] = None,
    question: Annotated[str | None, typer.Option(help="The project's question, if it has several.")] = None,
    alpha: Annotated[float, typer.Option(help="The test's level.")] = 0.05,
    power: float = 0.8,
    two_sided: Annotated[bool, typer.Option("--two-sided/--one-sided")] = True,
    dropout: Annotated[float, typer.Option(help="The share of items that will not get both labels.")] = 0,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Say how many items two raters must share to tell one kappa from another."""
    goal = planning.Goal.model_construct(
        kappa0=kappa0, kappa1=kappa1, alpha=alpha, power=power, two_sided=two_sided, dropout=dropout
    )
    plan = planning.plan(goal, _shares(marginals, project, question))
    if as_json:
        typer.echo(plan.model_dump_json())
        return
    typer.echo(
        f"Two raters must both label {plan.n:,} items to tell kappa {kappa1:g} from {kappa0:g} with power {power:g} "
        f"({'two' if two_sided else 'one'}-sided test at level {alpha:g})."
    )
    if dropout:
        typer.echo(f"With {dropout:.0%} dropout, start with {plan.n_with_dropout:,}.")


def _shares(marginals: str | None, slug: str | None, question: str | None) -> list[float]:
    if marginals is not None and slug is None:
        if question is not None:
            raise InvalidInputError("--question goes with --project.")
        return planning.parse_shares(marginals)
    if slug is None or marginals is not None:
        raise InvalidInputError("Give either --marginals or --project.")
    with open_runtime().database.read() as connection:
        return planning.shares_of(connection, questions.choose(connection, projects.get(connection, slug).id, question))
