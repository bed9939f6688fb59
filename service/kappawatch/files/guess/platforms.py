"""What crowd platforms and survey tools call their own columns."""

import re

from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.mapping import RowFilter
from kappawatch.files.tables import Column, Table, name_key

_SURVEY_COLUMNS = vocabulary.keys(
    "StartDate EndDate Status IPAddress Progress Duration(inseconds) Finished RecordedDate ResponseId ResponseSet "
    "RecipientLastName RecipientFirstName RecipientEmail ExternalReference ExternalDataReference LocationLatitude "
    "LocationLongitude LocationAccuracy DistributionChannel UserLanguage ResponseType record_id SurveyIdentifier "
    "SurveyTimestamp Complete? EventName RepeatInstrument RepeatInstance Timestamp Username TotalScore Score "
    "PROLIFIC_PID STUDY_ID SESSION_ID"
)
_SURVEY_PATTERN = re.compile(
    r"redcap_.*|.*_(?:complete|timestamp|text|do)|.*(?:first click|last click|page submit|click count)|.*_do_.*",
    re.IGNORECASE,
)
_REDCAP_PATTERN = re.compile(r"redcap_.*|.*_complete")
_RESPONDENT_IDS = ("responseid", "recordid")
_ID_LENGTH = 200


def omitted_rows(table: Table) -> RowFilter | None:
    """Return a filter for the rows that the platform itself has set aside, or None if the table is from none."""
    by_name = {column.name.lower(): column for column in table.columns}
    if status := by_name.get("assignment:status"):
        return RowFilter(column=table.reference(status), values=["rejected", "skipped", "expired"])
    if tainted := by_name.get("_tainted"):
        return RowFilter(column=table.reference(tainted), values=["true"])
    if is_qualtrics(table) and (status := by_name.get("status")):
        return RowFilter(
            column=table.reference(status), values=["survey preview", "survey test", "spam", "1", "2", "8"]
        )
    return None


def assign_crowd_columns(draft: Draft) -> None:
    """Give the columns of a Toloka, CrowdFlower or survey tool's export the roles that no flag has given."""
    by_name = {column.name.lower(): column for column in draft.unassigned()}
    names = {column.name.lower() for column in draft.table.columns}
    if any(name.startswith("output:") for name in names) and "assignment:worker_id" in names:
        _assign_toloka(draft, by_name)
    elif {"_unit_id", "_worker_id"} <= names:
        draft.item = draft.item or [draft.table.require("_unit_id", "--item")]
        draft.rater = draft.rater or by_name.get("_worker_id")
        draft.time = draft.time or by_name.get("_created_at")
        if draft.time and "/" in draft.time.cells[0]:
            draft.decide(dates="month-first")
        own = re.compile(r"_.*|orig_.*|.*_gold(?:_reason)?")
        draft.ignored += [column for column in draft.unassigned() if own.fullmatch(column.name.lower())]
    elif is_survey(draft.table):
        draft.ignored += [column for name, column in by_name.items() if _REDCAP_PATTERN.fullmatch(name)]
        person = draft.first_named({"yourname"})
        if person and len(person.counts) < person.filled / 2 and not draft.named(vocabulary.RATER):
            draft.rater = draft.rater or person  # the form was filled in once for each item


def _assign_toloka(draft: Draft, by_name: dict[str, Column]) -> None:
    inputs = [column for name, column in by_name.items() if name.startswith("input:") and column.filled]
    outputs = [column for column in draft.table.columns if column.name.lower().startswith("output:")]
    for column in (*inputs, *outputs):
        column.retitle(column.name.partition(":")[2])
    draft.rater = draft.rater or by_name.get("assignment:worker_id")
    draft.time = draft.time or by_name.get("assignment:submitted") or by_name.get("assignment:started")
    if not draft.item and inputs:
        # A task is its input. One field may tell the tasks apart, and then makes the more readable id.
        n_tasks = len(set(zip(*(column.cells for column in inputs), strict=True)))
        whole = [column for column in inputs if column.filled == len(column.cells)]
        enough = [column for column in whole if len(set(column.cells)) == n_tasks]
        draft.item = sorted(enough, key=_longest)[:1] or whole
        if any(map(contents.is_prose, draft.item)) or sum(map(_longest, draft.item)) > _ID_LENGTH:
            draft.decide(hash_items=True)
    draft.outer = set(draft.table.columns) - set(outputs)
    draft.ignored += [column for column in draft.unassigned() if column not in inputs + outputs]


def _longest(column: Column) -> int:
    return max(map(len, column.cells))


def is_qualtrics(table: Table) -> bool:
    return find_qualtrics_header([[column.name for column in table.columns]]) is not None


def find_qualtrics_header(rows: list[list[str]]) -> int | None:
    """Return the index of the first of Qualtrics' header rows, or None if it wrote none of these."""
    return next(
        (index for index, row in enumerate(rows) if {"startdate", "responseid"} <= set(map(name_key, row))), None
    )


def is_survey(table: Table) -> bool:
    """Say whether Qualtrics, REDCap or Google Forms wrote the table."""
    keys = [column.key for column in table.columns]
    is_redcap = any(key.startswith("redcap") or key in ("surveytimestamp", "complete?") for key in keys)
    is_form = keys[0] == "timestamp" and any(len(column.name.split()) > 3 for column in table.columns)
    return is_qualtrics(table) or is_redcap or is_form


def count_extra_headers(table: Table) -> int:
    """Return how many rows Qualtrics has put below the header: the questions' wording, and their internal ids."""
    first = table.columns[0].cells[:2]
    if marked := [row for row, cell in enumerate(first, 1) if cell.startswith('{"ImportId"')]:
        return marked[-1]
    return 1 if first and is_qualtrics(table) and name_key(first[0]) in _SURVEY_COLUMNS else 0


def is_surveys_own(column: Column) -> bool:
    """Say whether a survey tool added the column."""
    return column.key in _SURVEY_COLUMNS or bool(_SURVEY_PATTERN.fullmatch(column.name))


def respondent_ids(table: Table) -> Column | None:
    return next((column for column in table.columns if column.key in _RESPONDENT_IDS), None)
