"""Every kind of question that can be scored."""

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.kinds import categorical, regions
from kappawatch.scoring.kinds.base import QuestionKind, RawValues

# The categorical kind takes any undeclared question, so it comes last.
KINDS: list[QuestionKind] = [
    regions.KIND,
    categorical.KIND,
]


def kind_of(declaration: Declaration, raw_values: RawValues) -> QuestionKind:
    """Return the kind that has the declared scale, or else the first that recognises the values."""
    if declaration.scale:
        return next(kind for kind in KINDS if declaration.scale in kind.scales)
    return next(kind for kind in KINDS if kind.recognises(raw_values.sample))
