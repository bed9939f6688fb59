"""Sentences that only categorical questions need."""

from collections.abc import Mapping

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages.wording import figure, limit, listed

LIST_AMONG_SINGLES = "the value is a list, but the raters who count give one value each"
_CATEGORIES_NAMED = 3


def kappa_paradox(
    *,
    specific_agreement: Mapping[str, float],
    top_share: float,
    chance: float,
    observed: float,
    kappa: float,
    ac1: float,
    pabak: float,
) -> str:
    """Return the note on the kappa paradox. `specific_agreement` is by category, the commonest first."""
    names = list(specific_agreement)[:_CATEGORIES_NAMED]
    specific = [f"{specific_agreement[name]:.0%} on {quoted(name)}" for name in names]
    return (
        f"Kappa is unstable here (the kappa paradox): {top_share:.0%} of the labels are {quoted(names[0])}, so chance "
        f"alone gives {chance:.0%} agreement, and a few items move kappa a long way. The raters agree on "
        f"{observed:.0%}; kappa is {figure(kappa)}, AC1 {figure(ac1)} and PABAK {figure(pabak)}. Specific agreement "
        f"is {listed(specific)}. AC1 and PABAK stay high even if nobody agrees on the rare categories, so they never "
        "clear a flag."
    )


def kappa_and_alpha_differ(kappa: float, alpha: float, threshold: float, *, has_near_misses: bool) -> str:
    """Return the note on why only one of Fleiss' kappa and alpha reaches the threshold."""
    if has_near_misses:
        cause = "they give near misses different credit"
    else:
        cause = "kappa counts each item alike, while alpha counts each label alike and allows for a small sample"
    return (
        f"Fleiss’ kappa ({figure(kappa, threshold)}) and alpha ({figure(alpha, threshold)}) fall on different sides "
        f"of the threshold of {limit(threshold)}, because {cause}. The project is ok only when both reach it."
    )
