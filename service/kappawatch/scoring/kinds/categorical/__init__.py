"""Questions that are answered with one category or number, or with a set of categories."""

from functools import partial

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.kinds.base import ParsedSpellings, QuestionKind, Spellings
from kappawatch.scoring.kinds.categorical.labels import CategoricalLabels
from kappawatch.scoring.kinds.categorical.parsing import code_spellings


def _parse(declaration: Declaration, spellings: Spellings) -> ParsedSpellings:
    coding, codes, misfits = code_spellings(declaration, spellings)
    return ParsedSpellings(len(coding.answers), codes, misfits, partial(CategoricalLabels, coding=coding))


KIND = QuestionKind(
    scales=("nominal", "ordinal", "interval", "ratio", "multilabel"),
    recognises=lambda values: True,
    parse=_parse,
    item_template="answers/categorical.html",
)
