"""Why a subject gets no verdict. Each reason has a code, so that no logic depends on its words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kappawatch import stats
from kappawatch.domain import code_clash
from kappawatch.domain.events import Role
from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages.wording import COEFFICIENT_WORDS, counted, listed, named, sentence
from kappawatch.scoring.results import CoefficientName, ReasonCode


class Reason(NamedTuple):
    code: ReasonCode
    text: str

    def followed_by(self, more: str) -> "Reason":
        """Return the same reason with another sentence."""
        return Reason(self.code, f"{self.text} {more}")


TIE_BREAKS = "Extra raters are evidently called in only when the first two disagree, which would inflate every score"

NO_TIMES = Reason(
    "no_times",
    "Nothing is recent: labels that come in bulk without a time (labeled_at) do not say when they were made.",
)
UNORDERED_TIE_BREAKS = Reason(
    "unordered_tie_breaks",
    f"{TIE_BREAKS}, and the labels do not say which came first. Give each its time (labeled_at), mark the "
    "tie-breaks as adjudication, exclude the tie-breaker, or set the labels scored per item (score_first).",
)
UNDECLARED_SCALE = Reason(
    "undeclared_scale",
    "The values are numbers, which may be codes or points on a rating scale, and the verdicts differ. Declare the "
    "question's scale as nominal, ordinal, interval or ratio.",
)
ORDERED_CATEGORIES = Reason(
    "ordered_categories",
    "Categories on an ordered scale are not judged one by one, because that would count near misses as errors.",
)
BINARY_CATEGORIES = Reason(
    "binary_categories", "With so few categories this is the project's own score, so it is judged as the project."
)
MODEL_ON_DISPUTES = Reason(
    "model_on_disputes",
    "The model evidently labels only items where the raters disagree, and there nobody can agree with them all. Let "
    "it label items that are picked at random.",
)
GOLD_ON_DISPUTES = Reason(
    "gold_on_disputes",
    "Gold is evidently given mostly where the raters disagree, and there even good raters look poor. Give gold to "
    "items that are picked at random.",
)
OWN_GOLD = Reason(
    "own_gold",
    "Many of this rater's right answers were made into gold, and are not scored against it. The rest are no fair "
    "sample. Give gold as an annotation of its own.",
)
EXCLUDED = Reason("excluded", "This rater is excluded from the scores.")
IS_GOLD = Reason("is_gold", "Gold is not judged.")

_WRITERS: dict[Role, str] = {"human": "One rater writes", "model": "A model writes", "gold": "Gold writes"}


def too_few_items(score: stats.Estimate, needed: int) -> Reason:
    """Return the reason that a score rests on too few items or, where there are enough, why it is undefined."""
    if score.n >= needed:
        return Reason("undefined_score", sentence(score.reason or "the score is undefined"))
    verb = "is" if score.n == 1 else "are"
    return Reason("too_few_items", f"Judging takes {needed:,} shared items, and there {verb} {score.n:,}.")


def too_few_labels(count: int, needed: int) -> Reason:
    """Return the reason that a category is too seldom chosen."""
    text = f"Judging takes {needed} labels of this category on shared items, and it has {count}."
    return Reason("too_few_labels", text)


def unscored_labels(counts: Counter[str]) -> Reason:
    """Return the reason that labels cannot be scored, given how many there are for each cause."""
    ((cause, _),) = counts.most_common(1)
    text = f"{counted(counts.total(), 'label')} cannot be scored, most often because {cause}."
    return Reason("unscored_labels", text)


def unsupported(cause: str) -> Reason:
    """Return the reason that a whole question is not scored."""
    return Reason("unsupported", f"These labels are kept, but cannot be scored: {cause}.")


def uniform_gold(rater: str, accuracy: float, coefficient: CoefficientName) -> Reason:
    """Return the reason that gold varies too little to judge this rater by."""
    return Reason(
        "uniform_gold",
        f"{named(rater)} matches gold on {accuracy:.0%} of the items. But gold is nearly all one answer, which keeps "
        f"{COEFFICIENT_WORDS[coefficient]} low even for good raters. Give gold to items that are picked at random.",
    )


def clashing_codes(roles: Sequence[Role], theirs: Sequence[str], usual: Sequence[str]) -> Reason:
    """Return the reason that raters with these roles have codes of their own.

    It names nobody, since it is quoted where an erasure would not find the name.
    """
    written = listed([quoted(code) for code in theirs])
    instead = listed([quoted(code) for code in usual])
    text = f"{_who_writes(roles)} {written} where others write {instead}, so they seem never to agree."
    return Reason("clashing_codes", text).followed_by(code_clash.ADVICE)


def clashing_units(roles: Sequence[Role], factor: float) -> Reason:
    """Return the reason that raters with these roles give regions in a unit of their own. It names nobody either."""
    size = f"{factor:,.1f} times as large" if factor > 1 else f"{1 / factor:,.1f} times as small"
    return Reason(
        "clashing_codes",
        f"{_who_writes(roles)} coordinates about {size} as the others do, so the regions cannot match. That looks like "
        "another unit, such as pixels beside Label Studio's percent, or tokens beside characters. Send all regions in "
        "one unit, or exclude those raters.",
    )


def _who_writes(roles: Sequence[Role]) -> str:
    return _WRITERS[roles[0]] if len(roles) == 1 else f"{len(roles)} raters write"
