"""Every kind of question that can be scored."""

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.kinds import categorical
from kappawatch.scoring.kinds.base import QuestionKind, Spellings

# The categorical kind takes any undeclared question, so it comes last.
KINDS: list[QuestionKind] = [
    categorical.KIND,
]


def kind_of(declaration: Declaration, spellings: Spellings) -> QuestionKind:
    """Return the kind that has the declared scale, or else the first that recognises the values."""
    if declaration.scale:
        return next(kind for kind in KINDS if declaration.scale in kind.scales)
    values = [spellings.values[spelling] for spelling in spellings.deciding]
    return next(kind for kind in KINDS if kind.recognises(values))
