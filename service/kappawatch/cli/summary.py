"""The report as it stands on a terminal."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import BaseModel
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kappawatch.cli.terminal import printable
from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import team
from kappawatch.scoring.messages.methods import interval_sentence, intraclass_sentence, methods_sentence, needs_a_scale
from kappawatch.scoring.messages.wording import counted, figure, named
from kappawatch.scoring.queries.coverage import ProjectScores
from kappawatch.scoring.results import Category, Flag, Pair, RaterScores, Scores
from kappawatch.scoring.subset_results import SliceScores, TeamScores

_SUBSETS_SHOWN = 8
_FLAGS_SHOWN = 3
_WIDEST = 110
_STYLES = {"ok": "green", "low": "yellow", "confirmed": "bold red", "insufficient": "dim"}
# One poor rater drags down many pairs, so the pairs come last.
_KIND_ORDER = ("rater", "model", "slice", "team", "neglect", "category", "pair")


class QuestionReport(BaseModel):
    scores: ProjectScores
    pairs: list[Pair]
    categories: list[Category]
    raters: list[RaterScores]
    flags: list[Flag]
    slices: list[SliceScores] = []
    teams: list[TeamScores] = []


def print_summary(reports: Mapping[str, QuestionReport], about: tuple[str, Sequence[str]]) -> None:
    """Print the results. `about` is the heading and the lines of a section on which labels they rest on."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not end the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST)
    console.print(_overview([report.scores for report in reports.values()]))
    for name, report in reports.items():
        _section(console, name if len(reports) > 1 else "Findings", _findings(report))
        for title, rows in (("Slices", report.slices), ("Teams", report.teams)):
            if rows:
                _section(console, f"{name}: {title.lower()}" if len(reports) > 1 else title, _subsets(rows))
        if models := team.ranked_models(report.raters):
            _section(console, f"{name}: models" if len(reports) > 1 else "Models", map(_verdict_on, models))
    if about[1]:
        _section(console, *about)
    if methods := [sentence for report in reports.values() if (sentence := methods_sentence(report.scores))]:
        console.print("\nFor a paper", style="bold")
        # In one line, so that it can be copied without breaks.
        console.print(printable(" ".join([*methods, interval_sentence()])), soft_wrap=True)


def _overview(questions: list[Scores]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))
    table.add_column("Question", overflow="fold")
    table.add_column("Scale", no_wrap=True)
    beside_alpha = " or ".join(dict.fromkeys("F1" if scores.f1 else "Kappa" for scores in questions)) or "Kappa"
    for heading in ("Items", "Raters", beside_alpha, "Alpha", "95% interval"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Status", no_wrap=True)
    for scores in questions:
        alpha = scores.krippendorff_alpha
        beside = scores.f1 or (scores.cohen_kappa if scores.n_raters == 2 else scores.fleiss_kappa)
        table.add_row(
            Text(printable(scores.question)),
            scores.scale if scores.n_labels else "-",
            f"{scores.n_items:,}",
            "-" if scores.n_raters is None else f"{scores.n_raters:,}",
            *("-" if score.value is None else figure(score.value, scores.threshold) for score in (beside, alpha)),
            "-" if alpha.low is None or alpha.high is None else f"{figure(alpha.low)} to {figure(alpha.high)}",
            _status(scores),
        )
    return table


def _status(scores: Scores) -> Text:
    if scores.status == "ok" and scores.low_subsets:
        kinds = dict.fromkeys(each.kind for each in scores.low_subsets)
        return Text(f"low {', '.join(kinds)}", _STYLES["confirmed"])
    return Text(scores.status, _STYLES[scores.status])


def _subsets(rows: Sequence[SliceScores | TeamScores]) -> Iterator[str]:
    """Yield a line for each of the first slices or pairings of teams."""
    for row in rows[:_SUBSETS_SHOWN]:
        if isinstance(row, SliceScores):
            name, n_items = f"{row.attribute} {quoted(row.value)}", row.n_items
        else:
            name, n_items = f"within {row.a}" if row.a == row.b else f"{row.a} and {row.b}", row.overlap
        score = "no score" if row.score.value is None else f"alpha {figure(row.score.value, row.threshold)}"
        status = "low by the kappa paradox" if row.paradox else row.status
        on_category = f" on {quoted(row.category)}" if isinstance(row, TeamScores) and row.category else ""
        yield f"{name}: {score} on {counted(n_items, 'shared item')}, {status}{on_category}"
    if rest := len(rows[_SUBSETS_SHOWN:]):
        yield f"--json lists {rest:,} more."


def _findings(report: QuestionReport) -> Iterator[str]:
    yield report.scores.message
    if needs_a_scale(report.scores):
        yield "Give the scale with --scale, or in a --codebook."
    if standings := team.standings(report.raters):
        yield standings
    flags = [flag for flag in report.flags if flag.kind != "project"]
    level = {row.rater for row in report.raters if team.shares_the_level(row)}
    flags.sort(key=lambda flag: (flag.status != "confirmed", _KIND_ORDER.index(flag.kind), flag.score))
    shown = [flag for flag in flags if not _follows_from_a_low_team(flag, level)][:_FLAGS_SHOWN]
    yield from (flag.message for flag in shown)
    told = {flag.subject[0] for flag in shown if flag.kind in ("rater", "model")}
    yield from team.leanings([row for row in report.raters if row.rater not in told])
    if rest := len(flags) - len(shown):
        yield f"--json lists {counted(rest, 'more flag')}."
    if intraclass := intraclass_sentence(report.scores):
        yield intraclass
    if retests := team.self_agreement(report.raters):
        yield retests
    yield from report.scores.notes


def _follows_from_a_low_team(flag: Flag, level: set[str]) -> bool:
    """Return whether a flag says no more than that the team is low. Those in `level` are no worse than it."""
    if flag.kind == "rater":
        return not flag.against_gold and flag.subject[0] in level
    return flag.kind == "pair" and bool(level)


def _verdict_on(model: RaterScores) -> str:
    beside = model.like_for_like
    assert beside is not None
    rank = f"{beside.rank}. " if beside.rank else ""
    return f"{rank}{named(model.display_name or model.rater)}. {beside.message}"


def _section(console: Console, heading: str, lines: Iterable[str]) -> None:
    console.print(f"\n{printable(heading)}", style="bold")
    for line in lines:
        for number, part in enumerate(Text(printable(line)).wrap(console, max(console.width - 2, 10))):
            part.rstrip()
            console.print(Text("  " if number else "- ") + part)
