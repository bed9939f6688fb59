"""Prodigy's JSON Lines export, as `prodigy db-out` writes it."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from kappawatch.connectors.base import Connector
from kappawatch.connectors.payloads import region_answer
from kappawatch.connectors.prodigy_regions import marked_regions, marked_scale
from kappawatch.connectors.region_entries import RegionOrigins, note_malformed
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.fields import check_time
from kappawatch.domain.values import Value
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Description, Entry, Origin, Part
from kappawatch.files.exports import ExportFormat
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.rows import short_text
from kappawatch.files.tables import Records, cell_text, quote_all

_Task = dict[str, Any]
_Options = frozenset[tuple[str, ...]]  # without their order, which a recipe may shuffle for each annotator

# Without a named session, Prodigy records when it was started, which is nobody's name.
_UNNAMED_SESSION = re.compile(r"(?:.*-)?\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
# Here "accept" only submits spans or text, and says nothing about the item.
_NO_VERDICT = re.compile(r".*_manual|text_input|relations")
_MARKINGS = ("tokens", "spans", "relations", "audio_spans")
_OPTION_CONTENT = ("id", "text", "image", "html", "audio", "video")
_MOST_LISTS = 10  # more lists of options than this are each task's own, such as replies to compare
_QUESTION_LENGTH = 100


@dataclass
class _Answer:
    """An answered task, with the item and the question that it is counted under."""

    task: _Task
    line: int
    item: str
    question: str
    options: _Options
    has_regions: bool = False  # it is the task's regions that are counted, and not its choice


def guess_exports(files: dict[Records, TableMapping], context: Context) -> dict[Records, TableMapping]:
    """Return the files that Prodigy wrote, each with its mapping."""
    found = [records for records in files if _is_export(records)]
    blocks_are_verdicts = _blocks_ask_for_verdicts([task for records in found for task in records.objects])
    mappings = {
        records: _guess(records, files[records], context).updated(blocks_are_verdicts=blocks_are_verdicts)
        for records in found
    }
    choices = _choices(_answers(records, mapping) for records, mapping in mappings.items())
    questions_by = None if context.options.question else _find_questions_by(choices)
    _separate_questions(choices, questions_by)
    multilabel = {answer.question for answer in choices if _is_multiple_choice(answer.task)}
    questions = {answer.question for answer in choices}
    multilabel |= {question for question in questions if context.declaration(question).scale == "multilabel"}
    return {
        records: mapping.updated(questions_by=questions_by, multilabel=sorted(multilabel))
        for records, mapping in mappings.items()
    }


def _is_export(records: Records) -> bool:
    return any("_input_hash" in task and "answer" in task for task in records.objects[:10])


def _guess(records: Records, mapping: TableMapping, context: Context) -> TableMapping:
    options = context.options
    return mapping.updated(
        item=options.item or [_id_key(records)],
        rater=options.rater,
        text=options.text,
        rater_name=options.rater_name,
        default_rater=records.source.path.stem if context.n_tables > 1 else None,  # a lone file's name is no coder's
        question_name=options.question,
        default_question=context.default_question,
    )


def read_exports(exports: list[tuple[Records, TableMapping]]) -> list[Part]:
    """Return a part for each export. They are read together, so that a task has one name in all of them."""
    by_file = [_answers(records, mapping) for records, mapping in exports]
    notes = []
    for questions_by in ("label", "options"):
        own = (
            each for each, (_, mapping) in zip(by_file, exports, strict=True) if mapping.questions_by == questions_by
        )
        notes += _separate_questions(_choices(own), questions_by)
    notes += _separate_items(_choices(by_file))
    _separate_regions([answer for answers, _ in by_file for answer in answers])
    parts = [
        _part(records, mapping, answers, left_out)
        for (records, mapping), (answers, left_out) in zip(exports, by_file, strict=True)
    ]
    if parts:
        parts[0].notes += notes
    return parts


def _choices(by_file: Iterable[tuple[list[_Answer], Counter[str]]]) -> list[_Answer]:
    return [
        answer for answers, _ in by_file for answer in answers if _is_choice(answer.task) and not answer.has_regions
    ]


def _answers(records: Records, mapping: TableMapping) -> tuple[list[_Answer], Counter[str]]:
    """Return the tasks that hold a choice, a verdict or regions, and how many others were left out for each reason."""
    ids = list(map(str, mapping.item))
    answers = []
    left_out: Counter[str] = Counter()
    for task, line in zip(records.objects, records.lines, strict=True):
        if reason := _why_left_out(task, mapping.blocks_are_verdicts):
            left_out[reason] += 1
            continue
        if absent := [key for key in ids if task.get(key) is None]:
            raise records.source.error(f'has no "{absent[0]}" to identify the item by.', line)
        item = "/".join(cell_text(task[key]) for key in ids)
        question = mapping.question_name or _asked(task) or mapping.default_question or DEFAULT_QUESTION
        if marked_scale(task):
            answers.append(_Answer(task, line, item, question, frozenset(), has_regions=True))
        if _is_choice(task) or not marked_scale(task):
            answers.append(_Answer(task, line, item, question, _options(task)))
    return answers, left_out


def _part(records: Records, mapping: TableMapping, answers: list[_Answer], left_out: Counter[str]) -> Part:
    source = records.source
    text_key = str(mapping.text or "")
    origin = Origin(source, exact=True)
    region_origins = RegionOrigins(source)
    entries = []
    for answer in answers:
        task, line = answer.task, answer.line
        if answer.has_regions:
            value = region_answer(marked_regions(task), keep_text=bool(text_key))
        else:
            value = _value(task, answer.question in mapping.multilabel)
        if value is None:
            left_out["empty"] += 1
            continue
        rater = mapping.rater_name or _rater(task, str(mapping.rater or "")) or mapping.default_rater
        if rater is None:
            raise source.error(
                "does not say who answered, since its Prodigy session had no name. Give each annotator's export "
                "together, in files named for them, or name this one's with --rater-name.",
                line,
            )
        try:
            time = check_time(datetime.fromtimestamp(task["_timestamp"], UTC)) if task.get("_timestamp") else None
        except (TypeError, ValueError, OverflowError, OSError):
            raise source.error('"_timestamp" must be a past time, in seconds since 1970.', line) from None
        text = short_text(task.get(text_key)) if text_key else None
        reviewed = task.get("_view_id") == "review"  # the reviewer has seen the annotators' answers
        own = region_origins.of(value) if answer.has_regions else origin
        entries.append(Entry(own, line, answer.item, rater, answer.question, value, time, reviewed, item_text=text))
    if not entries:
        raise source.error(
            "holds no choices, regions, or accept or reject decisions. Free text and relations are not scored."
        )
    if mapping.question_name and len({_asked(task) for task in records.objects}) > 1:
        raise source.error("asks about several labels, which --question would make into one. Leave it out.")
    notes = [f"{source}: answers left out as {reason}: {count:,}." for reason, count in left_out.items()]
    notes += note_malformed(entries)
    if text_key and not any(entry.item_text for entry in entries):
        notes.append(f'{source}: no task has text in "{text_key}".')
    fields = {"item": list(map(str, mapping.item)), "text": [text_key] if text_key else []}
    return Part(Description(source.file, None, "Prodigy export", fields), entries, notes)


def _find_questions_by(choices: list[_Answer]) -> str | None:
    """Return what tells the questions apart where one input was asked several: "label" or "options". Else None."""
    if _differ_within_an_item(choices, [cell_text(answer.task.get("label")) for answer in choices]):
        return "label"
    lists = {answer.options for answer in choices}
    if len(lists) > min(_MOST_LISTS, len({answer.item for answer in choices})):
        return None
    fullest = _fullest(lists)
    ids = {frozenset(option[0] for option in options) for options in fullest.values()}
    same_slots = len(ids) == 1 and len(lists) > 1  # such as A and B, filled with other replies each time
    if same_slots or not _differ_within_an_item(choices, [fullest[answer.options] for answer in choices]):
        return None
    return "options"


def _separate_questions(choices: list[_Answer], questions_by: str | None) -> list[str]:
    """Make a question of each label, or of each list of options. Return notes."""
    if questions_by is None or not choices:
        return []
    if questions_by == "label":
        for answer in choices:
            answer.question = cell_text(answer.task.get("label")) or answer.question
        return []
    fullest = _fullest({answer.options for answer in choices})
    names = {options: _named(full) for options, full in fullest.items()}
    for answer in choices:
        answer.question = names[answer.options] or answer.question
    return [
        f"Prodigy put several lists of options to an input. Each is a question: {quote_all(sorted({*names.values()}))}."
    ]


def _separate_items(choices: list[_Answer]) -> list[str]:
    """Make an item of each task that shares its input and question with another. Return notes."""
    by_item = defaultdict(list)
    for answer in choices:
        by_item[answer.item, answer.question].append(answer)
    separated = 0
    for answers in by_item.values():
        fullest = _fullest({answer.options for answer in answers})
        tasks = [(tuple(sorted(fullest[answer.options])), _shown_spans(answer.task)) for answer in answers]
        if len(set(tasks)) > 1:
            separated += 1
            for answer, task in zip(answers, tasks, strict=True):
                answer.item += "/" + hashlib.sha256(json.dumps(task).encode()).hexdigest()[:10]
    if not separated:
        return []
    return [f"Inputs that Prodigy showed with different options or spans: {separated:,}. Each such task is an item."]


def _separate_regions(answers: list[_Answer]) -> None:
    """Name a question of regions for its scale where it would share its name with answers of another kind."""
    scales = [marked_scale(answer.task) if answer.has_regions else None for answer in answers]
    kinds = Counter(question for question, _ in set(zip((each.question for each in answers), scales, strict=True)))
    for answer, scale in zip(answers, scales, strict=True):
        if scale and kinds[answer.question] > 1:
            answer.question = scale


def _differ_within_an_item(choices: list[_Answer], values: Sequence[object]) -> bool:
    items = [(answer.item, answer.question) for answer in choices]
    return len(set(zip(items, values, strict=True))) > len(set(items))


def _fullest(lists: Collection[_Options]) -> dict[_Options, _Options]:
    """Return the longest list that holds each one, since a task stays the same when an option is added to it."""
    longest_first = sorted(lists, key=lambda options: (-len(options), sorted(options)))
    return {options: next(other for other in longest_first if options <= other) for options in lists}


def _options(task: _Task) -> _Options:
    offered = task.get("options")
    if not isinstance(offered, list):
        return frozenset()
    options = (option if isinstance(option, dict) else {"id": option} for option in offered)
    return frozenset(tuple(cell_text(option.get(key)) for key in _OPTION_CONTENT) for option in options)


def _named(options: _Options) -> str:
    names = sorted(" ".join((text or name).split()) for name, text, *_ in options)
    return " / ".join(names)[:_QUESTION_LENGTH].strip()


def _shown_spans(task: _Task) -> str:
    """Return the spans that a choice is about. In other interfaces they may be the annotator's own work."""
    spans = task.get("spans")
    if task.get("_view_id") != "choice" or not isinstance(spans, list):
        return ""
    return cell_text([[span.get("start"), span.get("end")] for span in spans if isinstance(span, dict)])


def _is_choice(task: _Task) -> bool:
    return "options" in task or "accept" in task


def _is_multiple_choice(task: _Task) -> bool:
    config, chosen = task.get("config"), task.get("accept")
    declared = isinstance(config, dict) and config.get("choice_style") == "multiple"
    return declared or (isinstance(chosen, list) and len(chosen) > 1)


def _blocks_ask_for_verdicts(tasks: list[_Task]) -> bool:
    """Say whether `blocks` tasks were judged and not just submitted. The export does not list their blocks."""
    blocks = [task for task in tasks if task.get("_view_id") == "blocks" and not _is_choice(task)]
    marked = any(task.get(key) for task in blocks for key in _MARKINGS)
    return not marked and any(_verdict(task) == "reject" for task in blocks)


def _why_left_out(task: _Task, blocks_are_verdicts: bool) -> str | None:
    if _verdict(task) not in ("accept", "reject"):
        return "skipped"
    if _is_choice(task) or marked_scale(task):
        return "rejected" if _verdict(task) == "reject" else None
    view = cell_text(task.get("_view_id"))
    if _NO_VERDICT.fullmatch(view):
        return "free text or relations"
    if view == "blocks" and not (blocks_are_verdicts or _asked(task)):
        return "free text or relations"
    return None


def _verdict(task: _Task) -> str:
    return cell_text(task.get("answer")).strip().lower()


def _value(task: _Task, multilabel: bool) -> Value | None:
    if not _is_choice(task):
        return _verdict(task)
    chosen = task.get("accept") or []
    chosen = chosen if isinstance(chosen, list) else [chosen]
    if multilabel:
        return chosen
    return chosen[0] if chosen else None


def _asked(task: _Task) -> str:
    """Return the label that a yes-or-no task asks about."""
    return "" if _is_choice(task) or marked_scale(task) else cell_text(task.get("label"))


def _id_key(records: Records) -> str:
    """Return the field that identifies an item. The text alone does not, where a task asks about one span of it."""
    verdicts = (task for task in records.objects if not (_is_choice(task) or marked_scale(task)))
    about_spans = any(task.get("spans") or task.get("arcs") for task in verdicts)
    return "_task_hash" if about_spans else "_input_hash"


def _rater(task: _Task, key: str) -> str | None:
    names = (cell_text(task.get(name)) for name in ([key] if key else ["_annotator_id", "_session_id"]))
    return next((name for name in names if name and not _UNNAMED_SESSION.fullmatch(name)), None)


CONNECTOR = Connector(
    tool="prodigy",
    title="Prodigy",
    exports=[ExportFormat("prodigy", Records, read_exports, guess_exports)],
)
