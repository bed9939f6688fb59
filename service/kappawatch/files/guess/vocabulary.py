"""What people usually call their columns. Names are compared as `tables.name_key` spells them."""

import re
from collections.abc import Collection

from kappawatch.files.tables import Column, name_key, words


def keys(names: str, *endings: str) -> frozenset[str]:
    """Return the keys of these names, each also with every ending."""
    return frozenset(name_key(name + ending) for name in names.split() for ending in ("", *endings))


_RATER_WORDS = "rater annotator worker coder judge labeler labeller reviewer assessor evaluator observer grader"

ITEM = keys("item task hit unit example instance sample record case", "id", "no", "number", "name") | keys(
    "doc_id document_id text_id sentence_id segment_id"
)
# These can also be a row counter, or the id of something else.
MAYBE_ITEM = keys(
    "id uid uuid key no nr num number # index idx row subject patient document doc file filename image segment"
) | {"unnamed0", "indexlevel0"}
ID_ENDING = re.compile(r"(?:[\s_.-](?i:id|no|nr|number)|[a-z]I[dD])\.?$")

RATER = keys(f"{_RATER_WORDS} turker contributor", "id", "name", "email") | keys(
    "completed_by labeled_by coded_by human_id"
)
# These can also be the author of the thing that was labelled.
MAYBE_RATER = keys("user participant respondent reader expert person", "id", "name") | keys(
    "name your_name email email_address who"
)
ONE_RATER = re.compile(rf"(?:{'|'.join(_RATER_WORDS.split())})(?!s$).+|(?:r|ann|obs|expert|reader|human|user)\d+")
CODER_FILE = re.compile(r"(?:coder|rater|annotator)(?:\d+|[a-r])")

LABEL = keys(
    "label answer rating response value code category class annotation judgment judgement score choice decision "
    "grade vote tag verdict",
    "s",
) | keys("coding classification categories")
ONLY_LABEL = keys("label annotation judgment judgement rating value", "s")  # the others may also describe an item
QUESTION = keys("question variable criterion dimension", "name")
# Words for what is coded, which are nobody's name.
VARIABLE = re.compile(
    r"(?:q|var|variable|question|code|theme|topic|frame|item)\d+|sentiment|topic|tone|theme|frame|stance|emotion|"
    r"intent|polarity|valence|arousal|quality|relevan(?:t|ce)|fluency|coherence|adequacy|accuracy|clarity|severity|"
    r"toxic(?:ity)?|sarcas(?:m|tic)|irony|offensive|hate(?:speech)?|spam|humou?r|anger|fear|sadness|\w{4,}ness"
)
VARIABLE_PREFIX = re.compile(r"(?:is|has|mentions|contains)[\s_-]", re.IGNORECASE)

TIME = keys("labeled_at labelled_at annotated_at coded_at rated_at submitted_at submit_time completed_at")
# In order of preference. These can also be a duration, or the date of the thing that was labelled.
MAYBE_TIME = ("updatedat", "timestamp", "datetime", "createdat", "created", "date", "time")
# The edges of a span, or when a rater worked.
SPAN_START = keys("start begin", "time", "seconds")
SPAN_END = keys("end", "time", "seconds")
ADJUDICATION = keys("adjudication is_adjudication adjudicated")
RETEST = keys("retest is_retest")
URL = keys("item_url")

TEXT = keys(
    "text item_text content body sentence tweet post message utterance passage paragraph excerpt quote transcript "
    "title headline abstract prompt review description"
)
NOTES = keys("note comment remark memo reason rationale explanation justification feedback", "s")
# As the last word of a name, such as "Ann's comments" or "rater_1_confidence".
ASIDE = NOTES | keys("confidence agreement duration seconds time date")
# Made from the raters' labels, or given in advance: counting one as a rater would raise the agreement.
DERIVED = keys(
    "gold truth ground_truth true correct expected reference consensus final majority majority_vote resolved "
    "adjudicated agreed agree agreement disagreement match diff difference total sum mean average avg median sd std",
    "label",
    "answer",
    "code",
    "score",
    "rating",
)
INITIALS = keys("sd std")  # of those, the ones that may be a rater's
# The same, as one word of a name beside raters' names: "Final decision", "Coder consensus".
DERIVED_WORDS = keys(
    "gold truth consensus final majority mode resolved resolution reconciled agreed adjudicated adjudicator "
    "adjudication arbiter tiebreak tiebreaker average mean median total sum true agree disagree disagreement match "
    "mismatch diff"
)
# How such a name starts in other languages. It counts only for a rater who is seldom outvoted.
CONSENSUS_ABROAD = re.compile(
    r"[ck]onsens|acuerdo|acc?ord|einigung|mehrheit|ma[yji]or[ií]|maggioranza|meerderheid|conclus|ergebnis|entscheid|"
    r"d[eé]cis|d[eé]finiti|finale|endgültig|r[eé]sult|итог|консенсус|合意|多数|最[终終]|一致|共[识識]|합의|최종",
    re.IGNORECASE,
)
GOLD_WORDS = keys("gold truth true")
_OF_ANYONES_WORK = LABEL | keys("standard ground version data sheet set list")
# Beside raters' names, these describe the items or compare the raters. In a coder's file they may be variables.
NOBODY = keys(
    "condition group treatment wave trial order version year age gender sex language length "
    "conflict same equal dispute disputed discrepancy prediction predicted pred model "
    "lang locale domain genre subset dataset system vendor team"
)
BOOKKEEPING = keys(
    "annotation_id assignment_id label_id row_id judgment_id url link source batch split round duration seconds "
    "lead_time work_time time_spent confidence status"
)
NOTES_SHEET = re.compile(r"notes?|readme|codebook|instructions?|guidelines?|about|info|legend|key|summary|cover")
SUBMITTED = keys("submitted completed complete done finished")
NOT_SUBMITTED = keys("skipped cancelled canceled discarded draft")  # in a column called "status"
TOTAL_ROW = keys("total totals grand_total sum mean average")
_SUMMARY_WORDS = TOTAL_ROW | keys(
    "avg median sd std stdev deviation variance min max minimum maximum count percent percentage kappa alpha agreement"
)
_OF_A_SUMMARY = LABEL | keys("column grand overall standard dev of cohen fleiss krippendorff s")

CATEGORY = keys("yes no true false positive negative neutral pos neg entailment contradiction agree disagree")
FREQUENCY = keys("n count freq frequency weight n_items num_items n_cases", "s")
# Facts about an item or a rater, and those of a rater's that are never kept unasked. The last are words of a name.
ATTRIBUTE = keys("language lang locale domain genre source batch split subset dataset condition treatment wave system")
TEAM = keys("team vendor agency supplier company organization organisation", "name", "id") | keys(
    " ".join(f"{rater}_{group}" for rater in ("rater", "annotator", "worker") for group in ("team", "group", "vendor"))
)
PERSONAL = keys(
    "ip address email phone city country region state zip postcode location latitude longitude age gender sex race "
    "ethnicity religion nationality education countries cities ethnicities"
)
# What was judged, of several outputs for one item.
OUTPUT = keys("system model turn", "id", "name", "a", "b", "1", "2")
SPLITS = keys("train dev test val valid validation")
MODEL = re.compile(
    r"gpt|llama|mi[sx]tral|qwen|deepseek|(?:claude|gemini|gemma)[\s_-]*(?:\d|pro|flash|opus|sonnet|haiku)|"
    r"(?<![a-z])(?:llms?|models?|pred(?:iction)?s?)(?![a-z])",
    re.IGNORECASE,
)

_OF_A_MODEL = keys("chat mini turbo instruct pro flash opus sonnet haiku judge output result run", "s")

# Words in the names of nested lists and objects.
RATER_WORDS = keys(f"{_RATER_WORDS} turker contributor", "s")
RATING_WORDS = keys("rating score", "s")
LABEL_WORDS = LABEL | keys("preference evaluation", "s")
COUNT_WORDS = keys("count counter tally frequency", "s")
VOTES_WORDS = COUNT_WORDS | keys(f"n num votes {_RATER_WORDS}", "s")
TOKEN_WORDS = keys("token word", "s")
NOT_LABEL_WORDS = TOKEN_WORDS | keys(
    "soft prob probability probabilities logit dist embedding span entity entities offset rationale explanation "
    "comment reference meta metadata info group option confidence time timestamp duration",
    "s",
)
_FILLERS = keys("individual human all raw list data instance item result str id key expert crowd distribution", "s")

NO_ITEM_IDS = BOOKKEEPING | RATER | MAYBE_RATER
IDS = ITEM | RATER | {"id"}
USUAL = ITEM | MAYBE_ITEM | RATER | LABEL | QUESTION | TIME | TEXT | NOTES


def has_usual_name(column: Column) -> bool:
    """Say whether the column's name is in any of the lists above that give it a role."""
    return any(column.key in own for own in (USUAL, DERIVED, BOOKKEEPING, MAYBE_TIME))


def may_be_an_id(column: Column) -> bool:
    """Say whether the column is called like "key" or "tweet_id"."""
    return column.key in MAYBE_ITEM or bool(ID_ENDING.search(column.name))


def names_a_field(name: str) -> bool:
    """Say whether a key is called like "text", "labels" or "meta", and so is no item's, rater's or question's own."""
    key = name_key(name)
    if key in CATEGORY:
        return False
    return key in USUAL | BOOKKEEPING | RATER_WORDS | {"meta", "metadata", "info", "data", "name"} or bool(
        ID_ENDING.search(name)
    )


def names_a_variable(name: str) -> bool:
    """Say whether a name is like "fluency" or "is_spam". One like "q1" may as well be an item's."""
    key = name_key(name)
    return not key[-1:].isdigit() and bool(VARIABLE.fullmatch(key) or VARIABLE_PREFIX.match(name))


def names_raters(name: str) -> bool:
    """Say whether a list is called like "annotators" or "worker_ids"."""
    own = words(name)
    return bool(own & RATER_WORDS) and own <= RATER_WORDS | keys("id name list", "s")


def names_one_rater(name: str) -> bool:
    """Say whether a name is like "rater 1", a model's or a crowd worker's id."""
    is_worker = re.fullmatch(r"A[0-9A-Z]{11,13}|[wW]_?\d+", name)
    is_model = MODEL.match(name) and len(MODEL.findall(name)) == 1
    return bool(ONE_RATER.fullmatch(name_key(name)) or is_worker or is_model)


def question_in(path: str) -> str | None:
    """Return the question that a path such as "annotations.fluency.scores" names, or None if it names none."""
    last = path.split(".")[-2:]
    generic = LABEL_WORDS | RATER_WORDS | COUNT_WORDS | _FILLERS
    named = [part for part in last if not words(part) <= generic]
    return named[-1] if named else None


def is_model(name: str) -> bool:
    """Say whether a file is called like "gpt-4o-mini" or "llm_annotations", and not like "ann_on_gpt4"."""
    rest = {word for word in words(MODEL.sub(" ", name)) if len(word) > 1}
    return bool(MODEL.search(name)) and rest <= _OF_A_MODEL | _OF_ANYONES_WORK | SPLITS


def is_gold(name: str) -> bool:
    """Say whether a file is called like "gold" or "test_ground_truth"."""
    own = words(name)
    return bool(own & GOLD_WORDS) and own <= GOLD_WORDS | _OF_ANYONES_WORK | SPLITS


def is_aside(column: Column) -> bool:
    """Say whether the column is called like "Ann's comments" or "rater_1_confidence"."""
    *_, last_word = re.split(r"[\s_.-]", column.title.lower())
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
