"""Questions that are answered with one category or number, or with a set of categories."""

from functools import partial

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.kinds.base import ParsedValues, QuestionKind, RawValues
from kappawatch.scoring.kinds.categorical.labels import CategoricalLabels
from kappawatch.scoring.kinds.categorical.parsing import code_raw_values


def _parse(declaration: Declaration, raw_values: RawValues) -> ParsedValues:
    coding, codes, misfits = code_raw_values(declaration, raw_values)
    return ParsedValues(len(coding.answers), codes, misfits, partial(CategoricalLabels, coding=coding))


KIND = QuestionKind(
    scales=("nominal", "ordinal", "interval", "ratio", "multilabel"),
    recognises=lambda values: True,
    parse=_parse,
    item_template="answers/categorical.html",
)
