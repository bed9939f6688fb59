"""What people usually call their columns. Names are compared as `tables.name_key` spells them."""

import re
from collections.abc import Collection

from kappawatch.files.tables import Column, name_key, words


def _keys(names: str, *endings: str) -> frozenset[str]:
    return frozenset(name_key(name + ending) for name in names.split() for ending in ("", *endings))


_RATER_WORDS = "rater annotator worker coder judge labeler labeller reviewer assessor evaluator observer grader"

ITEM = _keys("item task hit unit example instance sample record case", "id", "no", "number", "name") | _keys(
    "doc_id document_id text_id sentence_id segment_id"
)
# These can also be a row counter, or the id of something else.
MAYBE_ITEM = _keys(
    "id uid uuid key no nr num number # index idx row subject patient document doc file filename image segment"
) | {"unnamed0", "indexlevel0"}
ID_ENDING = re.compile(r"(?:[\s_.-](?i:id|no|nr|number)|[a-z]I[dD])\.?$")

RATER = _keys(f"{_RATER_WORDS} turker contributor", "id", "name", "email") | _keys("completed_by labeled_by coded_by")
# These can also be the author of the thing that was labelled.
MAYBE_RATER = _keys("user participant respondent reader expert person", "id", "name") | _keys(
    "name your_name email email_address who"
)
ONE_RATER = re.compile(rf"(?:{'|'.join(_RATER_WORDS.split())})(?!s$).+|(?:r|ann|obs|expert|reader|human|user)\d+")
CODER_FILE = re.compile(r"(?:coder|rater|annotator)(?:\d+|[a-r])")

LABEL = _keys(
    "label answer rating response value code category class annotation judgment judgement score choice decision "
    "grade vote tag verdict",
    "s",
) | _keys("coding classification categories")
ONLY_LABEL = _keys("label annotation judgment judgement rating value", "s")  # the others may also describe an item
QUESTION = _keys("question variable criterion dimension", "name")
# Words for what is coded, which are nobody's name.
VARIABLE = re.compile(
    r"(?:q|var|variable|question|code|theme|topic|frame|item)\d+|sentiment|topic|tone|theme|frame|stance|emotion|"
    r"intent|polarity|valence|arousal|quality|relevan(?:t|ce)|fluency|coherence|adequacy|accuracy|clarity|severity|"
    r"toxic(?:ity)?|sarcas(?:m|tic)|irony|offensive|hate(?:speech)?|spam|humou?r|anger|fear|sadness|\w{4,}ness"
)
VARIABLE_PREFIX = re.compile(r"(?:is|has|mentions|contains)[\s_-]", re.IGNORECASE)

TIME = _keys("labeled_at labelled_at annotated_at coded_at rated_at submitted_at submit_time completed_at")
# In order of preference. These can also be a duration, or the date of the thing that was labelled.
MAYBE_TIME = ("updatedat", "timestamp", "datetime", "createdat", "created", "date", "time")
ADJUDICATION = _keys("adjudication is_adjudication adjudicated")
URL = _keys("item_url")

TEXT = _keys(
    "text item_text content body sentence tweet post message utterance passage paragraph excerpt quote transcript "
    "title headline abstract prompt review description"
)
NOTES = _keys("note comment remark memo reason rationale explanation justification feedback", "s")
# As the last word of a name, such as "Ann's comments" or "rater_1_confidence".
ASIDE = NOTES | _keys("confidence agreement duration seconds time date")
# Made from the raters' labels, or given in advance: counting one as a rater would raise the agreement.
DERIVED = _keys(
    "gold truth ground_truth true correct expected reference consensus final majority majority_vote resolved "
    "adjudicated agreed agree agreement disagreement match diff difference total sum mean average avg median sd std",
    "label",
    "answer",
    "code",
    "score",
    "rating",
)
INITIALS = _keys("sd std")  # of those, the ones that may be a rater's
# The same, as one word of a name beside raters' names: "Final decision", "Coder consensus".
DERIVED_WORDS = _keys(
    "gold truth consensus final majority mode resolved resolution reconciled agreed adjudicated adjudicator "
    "adjudication arbiter tiebreak tiebreaker average mean median total sum true agree disagree disagreement match "
    "mismatch diff"
)
GOLD_WORDS = _keys("gold truth true")
_OF_ANYONES_WORK = LABEL | _keys("standard ground version data sheet set list")
# Beside raters' names, these describe the items or compare the raters. In a coder's file they may be variables.
NOBODY = _keys(
    "condition group treatment wave trial order version year age gender sex language length "
    "conflict same equal dispute disputed discrepancy prediction predicted pred model"
)
BOOKKEEPING = _keys(
    "annotation_id assignment_id label_id row_id judgment_id url link source batch split round duration seconds "
    "lead_time work_time time_spent confidence status"
)
NOTES_SHEET = re.compile(r"notes?|readme|codebook|instructions?|guidelines?|about|info|legend|key|summary|cover")
SUBMITTED = _keys("submitted completed complete done finished")
NOT_SUBMITTED = _keys("skipped cancelled canceled discarded draft")  # in a column called "status"
TOTAL_ROW = _keys("total totals grand_total sum mean average")
_SUMMARY_WORDS = TOTAL_ROW | _keys(
    "avg median sd std stdev deviation variance min max minimum maximum count percent percentage kappa alpha agreement"
)
_OF_A_SUMMARY = LABEL | _keys("column grand overall standard dev of cohen fleiss krippendorff s")

IDS = ITEM | RATER | {"id"}
USUAL = ITEM | MAYBE_ITEM | RATER | LABEL | QUESTION | TIME | TEXT | NOTES


def has_usual_name(column: Column) -> bool:
    """Say whether the column's name is in any of the lists above that give it a role."""
    return any(column.key in keys for keys in (USUAL, DERIVED, BOOKKEEPING, MAYBE_TIME))


def may_be_an_id(column: Column) -> bool:
    """Say whether the column is called like "key" or "tweet_id"."""
    return column.key in MAYBE_ITEM or bool(ID_ENDING.search(column.name))


def is_aside(column: Column) -> bool:
    """Say whether the column is called like "Ann's comments" or "rater_1_confidence"."""
    *_, last_word = re.split(r"[\s_.-]", column.name.lower())
    return last_word in ASIDE


def is_derived(name: str, rater_keys: Collection[str]) -> bool:
    """Say whether a file or sheet is called like labels made from the coders' own, and not like a known rater."""
    key = name_key(name)
    if key in rater_keys:
        return False
    return key in DERIVED - INITIALS or is_settled(name)


def is_settled(name: str) -> bool:
    """Say whether a rater, file or sheet is called like "consensus" or "Final codes". "Ann final" is Ann's work."""
    own = words(name)
    return bool(own & DERIVED_WORDS) and own <= DERIVED_WORDS | _OF_ANYONES_WORK


def is_summary(name: str) -> bool:
    """Say whether a row is called like "Total score" or "Cohen's kappa", and not like "mean_017.png"."""
    own = words(name)
    return bool(own & _SUMMARY_WORDS) and own <= _SUMMARY_WORDS | _OF_A_SUMMARY and not re.search(r"\d", name)
