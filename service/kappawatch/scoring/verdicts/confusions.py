"""What a category is confused with, and what the scores would be if the two were one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kappawatch import stats
from kappawatch.scoring.labels.selection import Selection
from kappawatch.scoring.verdicts.categories import CategorySubjects
from kappawatch.scoring.verdicts.window import Assessment


def partners(categories: CategorySubjects, names: Iterable[str]) -> dict[str, str]:
    """Return for each of these categories the one most often chosen in its place, the commonest confusion first."""
    found = []
    for name in names:
        index = categories.find([name])
        if index is not None and (confusion := categories.confused_with(index)):
            other, n_items = confusion
            found.append((-n_items, name, categories.names[other]))
    return {name: other for _, name, other in sorted(found)}


def merged(assessment: Assessment, partner_of: Mapping[str, str]) -> Assessment:
    """Return the assessment of the same labels, with each of these categories and its partner taken as one."""
    labels, sheet = assessment.basis.labels, assessment.basis.sheet
    new_name = _one_name_each(partner_of)
    renamed = [tuple(sorted({new_name.get(name, name) for name in answer})) for answer in sheet.coding.answers]
    # The old answers keep their codes, since declared weights go by those. Only sets of categories can be new.
    answers = list(dict.fromkeys([*sheet.coding.answers, *renamed]))
    code_of = {answer: code for code, answer in enumerate(answers)}
    category = np.array([code_of[answer] for answer in renamed])[sheet.ratings.category]
    ratings = stats.Ratings(sheet.ratings.item, sheet.ratings.rater, category, sheet.ratings.n_raters, len(answers))
    sheet = replace(sheet, coding=replace(sheet.coding, answers=answers), ratings=ratings)
    return Assessment(replace(assessment.basis, labels=Selection.of(sheet, labels.mask, labels.note, labels.unfit)))


def _one_name_each(partner_of: Mapping[str, str]) -> dict[str, str]:
    """Map the categories that are linked, directly or through others, to the name of one of them."""
    names, codes = np.unique(np.array([*partner_of, *partner_of.values()], dtype=object), return_inverse=True)
    own, other = np.split(codes, 2)
    links = csr_array((np.ones(len(own), dtype=np.int64), (own, other)), shape=(len(names),) * 2)
    _, component = connected_components(links, directed=False)
    name_of = dict(zip(component, names, strict=True))
    return {name: name_of[each] for name, each in zip(names, component, strict=True)}
