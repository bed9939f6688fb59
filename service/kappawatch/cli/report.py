"""The `report` command: the service's own scoring, on a database that lasts as long as the command."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, SecretStr

from kappawatch.cli import final_file
from kappawatch.cli.files import takes_files
from kappawatch.cli.final_file import FinalPath
from kappawatch.cli.summary import QuestionReport, print_summary
from kappawatch.cli.terminal import printable
from kappawatch.consensus.exports.options import ExportOptions, Unit
from kappawatch.domain import clock
from kappawatch.domain.errors import InvalidInputError
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.account import FilesRead
from kappawatch.intake.imports.contents import Upload
from kappawatch.jobs.recompute import recompute
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries import published
from kappawatch.scoring.queries.coverage import ProjectScores, unjudged_questions
from kappawatch.scoring.results import Category, Flag, Pair, RaterScores
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.store.db import schema
from kappawatch.store.projects import projects, questions
from kappawatch.store.projects.projects import Project

app = typer.Typer()

_CONFIRMED_LOW = 3  # as an exit code; 1 and 2 say that the command could not run
_SLUG = "report"


@dataclass(frozen=True)
class ScoredFiles:
    runtime: Runtime
    project: Project
    imported: FilesRead


class Report(BaseModel):
    questions: dict[str, QuestionReport]
    files: FilesRead


@app.command()
@takes_files
def report(
    upload: Upload,
    as_json: Annotated[bool, typer.Option("--json", help="Print every result as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="PATH", dir_okay=False, help="Also write one self-contained web page.")
    ] = None,
    final: FinalPath = None,
    final_question: Annotated[str | None, typer.Option(metavar="NAME", help="With only this question.")] = None,
    final_answers: Annotated[bool, typer.Option("--final-answers", help="With each rater's answer.")] = False,
    final_shares: Annotated[bool, typer.Option("--final-shares", help="With each category's share of votes.")] = False,
    final_unit: Annotated[Unit | None, typer.Option(help="What regions count, for COCO and CoNLL.")] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The lowest acceptable score; 0.60 by default.")
    ] = None,
    model_margin: Annotated[
        float | None, typer.Option(min=0, max=0.5, help="How far below a rater a model is still as good; 0.05.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 3 if a question, a slice or a team is confirmed low.")
    ] = False,
) -> None:
    """Score label files, with no server or database."""
    options = ExportOptions.model_construct(
        question=final_question, answers=final_answers, shares=final_shares, unit=final_unit
    )
    options = final_file.checked(final, options)
    with load(upload, threshold, model_margin) as loaded:
        results = Report(questions=by_question(loaded), files=loaded.imported)
        if html:
            _write_page(loaded, html, upload)
        if final:
            final_file.write(loaded.runtime, loaded.project, options, final)
    if as_json:
        for line in results.files.account():
            typer.echo(printable(line), err=True)
        typer.echo(results.model_dump_json(indent=2, ensure_ascii=True))
    else:
        print_summary(results.questions, results.files)
    for path in filter(None, (html, final)):
        typer.echo(printable(f"Wrote {path}"), err=True)
    scores = [each.scores for each in results.questions.values()]
    if check and any(each.status == "confirmed" or each.low_subsets for each in scores):
        raise typer.Exit(_CONFIRMED_LOW)


def _write_page(loaded: ScoredFiles, path: Path, upload: Upload) -> None:
    from kappawatch.dashboard.report import render  # other commands start faster without the web stack

    # The page is for sending, and where the files lie is nobody's business.
    account = list(loaded.imported.account(relative_to=_shared_folder(upload)))
    with loaded.runtime.database.read() as connection:
        page = render(connection, loaded.project, account).encode(errors="replace")
    try:
        # `--html *.csv` makes the first label file the page's path.
        if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
            raise InvalidInputError(f"{path} exists and is not a web page, so it was kept. Give --html another path.")
        path.write_bytes(page)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}.") from None


def _shared_folder(upload: Upload) -> Path | None:
    """Return the deepest folder that holds all the files, or None if that is the root or the working folder."""
    shared = set.intersection(*(set(Path(file.name).parents) for file in upload.files))
    return max((folder for folder in shared if folder.name), default=None)


@contextmanager
def load(upload: Upload, threshold: float | None = None, model_margin: float | None = None) -> Iterator[ScoredFiles]:
    """Yield a scored project of these files, in memory. The user's settings and data folder are not touched."""
    runtime = Runtime(Settings.model_construct(database_url=SecretStr("sqlite://")))
    database = runtime.database
    try:
        schema.migrate(database)
        with database.write() as connection:
            projects.create(connection, _SLUG, clock.now())
            project_id = projects.get(connection, _SLUG).id
            settings = {"title": upload.name, "threshold": threshold, "model_margin": model_margin}
            projects.change(connection, project_id, settings)
        imported = importer.store_unrecorded(database, project_id, upload, importer.check(database, project_id, upload))
        recompute(runtime, project_id)
        with database.read() as connection:
            project = projects.get(connection, _SLUG)
        yield ScoredFiles(runtime, project, imported)
    finally:
        database.close()


def by_question(loaded: ScoredFiles) -> dict[str, QuestionReport]:
    """Return the published results, with the questions that cannot be scored last."""
    with loaded.runtime.database.read() as connection:
        asked = questions.of_project(connection, loaded.project.id).values()
        unjudged = unjudged_questions(connection, loaded.project.id)
        reports = {}
        for question in sorted(asked, key=lambda question: bool(question.unsupported)):
            scores = published.scores(connection, loaded.project, question, "all", clock.now())
            reports[question.name] = QuestionReport(
                scores=ProjectScores(**vars(scores), unjudged_questions=unjudged),
                pairs=published.rows(connection, question, Pair),
                categories=published.rows(connection, question, Category),
                raters=published.rows(connection, question, RaterScores),
                slices=published.rows(connection, question, SliceScores),
                teams=published.rows(connection, question, TeamScores),
                flags=published.rows(connection, question, Flag),
            )
        return reports
