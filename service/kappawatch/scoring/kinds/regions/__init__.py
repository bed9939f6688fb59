"""Questions that are answered with spans, or with boxes and polygons."""

from functools import partial

import numpy as np

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.kinds.base import ParsedValues, QuestionKind, RawValues
from kappawatch.scoring.kinds.regions.labels import RegionLabels
from kappawatch.scoring.kinds.regions.parsing import are_regions, read_answers


def _parse(declaration: Declaration, raw_values: RawValues) -> ParsedValues:
    answers, codes, misfits = read_answers(declaration, raw_values)
    listed = np.arange(len(declaration.names) or answers.regions.n_categories)
    label_set = partial(RegionLabels, answers=answers, listed=listed)
    return ParsedValues(answers.regions.n_answers, codes, misfits, label_set)


KIND = QuestionKind(
    scales=("spans", "boxes"), recognises=are_regions, parse=_parse, item_template="answers/regions.html"
)
