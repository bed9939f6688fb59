"""What a category is confused with, and what the verdicts would be if the two were one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.verdicts.categories import CategorySubjects
from kappawatch.scoring.verdicts.window import WindowVerdicts


def partners(categories: CategorySubjects, names: Iterable[str]) -> dict[str, str]:
    """Return for each of these categories the one most often chosen in its place, the commonest confusion first."""
    found = []
    for name in names:
        index = categories.find([name])
        if index is not None and (mix_up := categories.mix_up_of(index)):
            found.append((-mix_up.n_items, name, categories.names[mix_up.category]))
    return {name: other for _, name, other in sorted(found)}


def merged(verdicts: WindowVerdicts, partner_of: Mapping[str, str]) -> WindowVerdicts:
    """Return the verdicts on the same labels, with each of these categories and its partner taken as one."""
    scored = verdicts.scored
    source = replace(scored.source, all=scored.source.all.categories.merged(_one_name_each(partner_of)))
    as_one = ScoredLabels.of(source, scored.mask, scored.note, scored.design_fault)
    return WindowVerdicts(verdicts.window.supposing(as_one, "merged", *sorted(partner_of.items())))


def _one_name_each(partner_of: Mapping[str, str]) -> dict[str, str]:
    """Map the categories that are linked, directly or through others, to the name of one of them."""
    names, codes = np.unique(np.array([*partner_of, *partner_of.values()], dtype=object), return_inverse=True)
    own, other = np.split(codes, 2)
    links = csr_array((np.ones(len(own), dtype=np.int64), (own, other)), shape=(len(names),) * 2)
    _, component = connected_components(links, directed=False)
    name_of = dict(zip(component, names, strict=True))
    return {name: name_of[each] for name, each in zip(names, component, strict=True)}
