"""The `report` command: a live project's results, or the service's own scoring of files in a database in memory."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, Field, SecretStr, ValidationError

from kappawatch.cli import final_file
from kappawatch.cli.files import may_take_files
from kappawatch.cli.final_file import FinalPath
from kappawatch.cli.startup import open_runtime
from kappawatch.cli.summary import QuestionReport, print_summary
from kappawatch.cli.terminal import printable
from kappawatch.consensus.exports.options import ExportOptions, Unit
from kappawatch.domain import clock
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import cause_of
from kappawatch.files.codebook import Codebook
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.account import FilesRead
from kappawatch.intake.imports.contents import Upload
from kappawatch.jobs.recompute import recompute
from kappawatch.platform.settings import Settings
from kappawatch.reporting import contents
from kappawatch.reporting.contents import ReportContents
from kappawatch.reporting.options import ReportOptions
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries.coverage import ProjectScores
from kappawatch.store.db import schema
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import Project, checked_slug
from kappawatch.store.results import recomputes

app = typer.Typer()

_CONFIRMED_LOW = 3  # as an exit code; 1 and 2 say that the command could not run
_SLUG = "report"
_of_project = partial(typer.Option, rich_help_panel="Reporting on a project", show_default=False)


@dataclass(frozen=True)
class ReportedProject:
    runtime: Runtime
    project: Project
    imported: FilesRead | None  # None for a project of the service
    is_unscored: bool = False  # it has new labels, and no scheduler is about to score them


class Report(BaseModel):
    questions: dict[str, QuestionReport]
    files: FilesRead | None = Field(exclude_if=lambda files: files is None)


@app.command()
@may_take_files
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
    project: Annotated[
        str | None, _of_project(metavar="SLUG", help="Report on this project, in place of files.")
    ] = None,
    since: Annotated[str | None, _of_project(metavar="DATE", help="Only labels made from this day or time on.")] = None,
    until: Annotated[str | None, _of_project(metavar="DATE", help="Only labels made before this day or time.")] = None,
    marker: Annotated[str | None, _of_project(metavar="NOTE", help="Only labels made since this marker.")] = None,
    where: Annotated[str | None, _of_project(metavar="SLICE", help="Only one slice, such as language:ja.")] = None,
    anonymise: Annotated[bool, _of_project("--anonymise", help="Number the raters and teams.")] = False,
    examples: Annotated[int | None, _of_project(metavar="N", help="Show so many disputed items on the page.")] = None,
) -> None:
    """Score label files with no server or database, or report on a project."""
    scope = {"since": since, "until": until, "marker": marker, "where": where}
    flags = {**scope, "anonymise": anonymise or None, "examples": examples}
    wanted = _report_options(upload, project, flags, has_settings=(threshold, model_margin) != (None, None))
    export = ExportOptions.model_construct(
        question=final_question, answers=final_answers, shares=final_shares, unit=final_unit
    )
    export = final_file.checked(final, export).model_copy(update={"where": wanted.where})
    if final and (wanted.has_period or wanted.anonymise):
        raise InvalidInputError("Final labels rest on all labels and keep their names. Write them in a separate run.")
    if wanted.examples and not html:
        raise InvalidInputError("--examples needs --html PATH.")

    with load(upload, threshold, model_margin) if project is None else _open_project(project) as loaded:
        with contents.reading(loaded.runtime, loaded.project, wanted, score_now=loaded.is_unscored) as found:
            results = Report(questions=by_question(found, with_pairs=as_json), files=loaded.imported)
            if html:
                # The page is for sending, and where the files lie is nobody's business.
                account = loaded.imported.account(relative_to=_shared_folder(upload)) if loaded.imported else ()
                _write_page(found, account, html)
        if final:
            final_file.write(loaded.runtime, loaded.project, export, final)

    if results.files:
        heading, lines = "How the files were read", list(results.files.account())
    else:
        heading, lines = "About this report", [*found.scope, *found.warnings]
    if as_json:
        for line in lines:
            typer.echo(printable(line), err=True)
        typer.echo(results.model_dump_json(indent=2, ensure_ascii=True))
    else:
        print_summary(results.questions, (heading, lines))
    for path in filter(None, (html, final)):
        typer.echo(printable(f"Wrote {path}"), err=True)
    scores = [each.scores for each in results.questions.values()]
    if check and any(each.status == "confirmed" or each.low_subsets for each in scores):
        raise typer.Exit(_CONFIRMED_LOW)


def _report_options(
    upload: Upload, slug: str | None, flags: Mapping[str, object], *, has_settings: bool
) -> ReportOptions:
    """Return the options of a report on a project. Refuse flags that do not go with what is reported on."""
    given = {name: value for name, value in flags.items() if value is not None}
    if bool(upload.files) == (slug is not None):
        raise typer.BadParameter("Give either label files or --project SLUG.")
    if slug is None:
        if given:
            raise InvalidInputError(f"--{next(iter(given))} goes with --project.")
        return ReportOptions()
    reading_flags = upload.options.model_dump(exclude_defaults=True)
    question = reading_flags.pop("question", None)
    if reading_flags or has_settings or upload.mapping or upload.codebook != Codebook():
        raise InvalidInputError(
            "A project has its own settings, so --project takes no flag for reading or scoring files."
        )
    try:
        return ReportOptions.model_validate(given | {"question": question})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidInputError(f"--{problem['loc'][0]}: {cause_of(problem)}.") from None


@contextmanager
def _open_project(slug: str) -> Iterator[ReportedProject]:
    """Yield a project of the configured database."""
    runtime = open_runtime()
    try:
        with runtime.database.read() as connection:
            project = projects.get(connection, checked_slug(slug))
            freshness = recomputes.freshness(connection, project.id, clock.now())
        is_unscored = freshness.stale and (freshness.overdue or freshness.computed_at is None)
        yield ReportedProject(runtime, project, None, is_unscored)
    finally:
        runtime.database.close()


def _write_page(found: ReportContents, account: Iterable[str], path: Path) -> None:
    from kappawatch.dashboard.report import render  # other commands start faster without the web stack

    page = render(found, account)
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
def load(
    upload: Upload, threshold: float | None = None, model_margin: float | None = None
) -> Iterator[ReportedProject]:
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
        yield ReportedProject(runtime, project, imported)
    finally:
        database.close()


def by_question(found: ReportContents, *, with_pairs: bool) -> dict[str, QuestionReport]:
    """Return a report's results as the terminal and `--json` show them. Only the latter lists every pair."""
    return {
        chapter.scores.question: QuestionReport(
            scores=ProjectScores(**vars(chapter.scores), unjudged_questions=found.unjudged),
            pairs=chapter.pairs.lowest(len(chapter.pairs)) if with_pairs else [],
            categories=chapter.categories,
            raters=chapter.raters,
            slices=chapter.slices,
            teams=chapter.teams,
            flags=chapter.flags,
        )
        for chapter in found.chapters
    }
