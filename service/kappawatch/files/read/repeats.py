"""Several rows by one rater for one item, which are later edits or the tags of one answer."""

from collections import defaultdict

from kappawatch.files.entries import Entry
from kappawatch.files.mapping import RepeatedRows


def merge_repeats(entries: list[Entry], repeated_rows: dict[str, RepeatedRows], separator: str) -> list[Entry]:
    """Return one column's entries with each answer's rows side by side, or joined into one if they are tags."""
    if not repeated_rows:
        return entries
    merged = []
    for question, answers in answers_by_question(entries).items():
        if repeated_rows.get(question) == "tags":
            merged += [_joined(rows, separator) for rows in answers]
        else:
            merged += [entry for rows in answers for entry in rows]
    return merged


def answers_by_question(entries: list[Entry]) -> dict[str, list[list[Entry]]]:
    """Return each question's answers. An answer is the entries of one rater on one item at one time."""
    by_question: defaultdict[str, defaultdict[object, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        answer = entry.item, entry.rater, entry.labeled_at, entry.adjudication, entry.retest
        by_question[entry.question][answer].append(entry)
    return {question: list(answers.values()) for question, answers in by_question.items()}


def _joined(rows: list[Entry], separator: str) -> Entry:
    return rows[-1]._replace(cell=separator.join(str(entry.cell) for entry in rows if entry.cell))
