"""Words an alert from a flag: what is wrong, the likely cause, a next step, and where the items are."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import numpy as np

from kappawatch.alerting.circumstances import scope_of, settings_digest
from kappawatch.alerting.notifications import Finding
from kappawatch.domain.policy import Window
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import counted, figure, named, quoted
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.scoring.verdicts.window import Assessment

Assessments = Mapping[Window, Assessment]

_RANKED = 5


def project_path(slug: str, question: str | None = None) -> str:
    return f"/projects/{slug}" + (f"?{urlencode({'question': question})}" if question else "")


def finding(slug: str, assessments: Assessments, section: Subjects, index: int) -> Finding:
    """For a flagged subject."""
    flag, assessment = section.flag(index), assessments[section.basis.window]
    details: dict[str, Any] = {}
    if section is assessment.project:
        worst = [assessment.basis.sheet.raters[code].name for code in _worst_raters(assessment)[:_RANKED]]
        details = {"worst_raters": worst, "confusions": assessment.project.confusions[:_RANKED]}
        flag.message = " ".join([section.describe(0), *_project_causes(assessment), section.advise(0)])
    elif section is assessment.pairs:
        details = {"group": [assessment.basis.sheet.raters[code].name for code in assessment.pairs.group_of(index)]}
        flag.message = f"{section.describe(index)} {assessment.pairs.who_misses_what(index)}"
    if flag.window == "all" and (since := _recovered_lately(assessments["recent"], section, flag.subject)):
        flag.message += f" {since}"
    query = {"question": flag.question, "window": flag.window, **section.items_filter(index)}
    return Finding(
        **vars(flag),
        **details,
        n_labels=section.n_labels(index),
        settings=settings_digest(section.basis.sheet),
        scope=scope_of(section.basis.sheet),
        path=f"/projects/{slug}/items?{urlencode(query)}",
    )


def _worst_raters(assessment: Assessment) -> list[int]:
    """Those who are clearly worse than the others; first the one whom alpha would gain most from losing."""
    confirmed = np.flatnonzero(assessment.humans.judged.confirmed)
    return [int(code) for code in confirmed[np.argsort(-assessment.alpha_without[confirmed])]]


def _project_causes(assessment: Assessment) -> list[str]:
    humans, categories, causes = assessment.humans, assessment.categories, []
    if worst := _worst_raters(assessment):
        team, kappa = assessment.basis.sheet.raters, humans.judged.score.value
        names = wording.first_few([f"{named(team[code].shown)} ({figure(kappa[code])})" for code in worst], _RANKED)
        rest = assessment.without(worst).project.agreement.krippendorff_alpha.value
        without = (
            ""
            if rest is None
            else f" Without their labels alpha would be {figure(rest, assessment.project.threshold(0))}."
        )
        causes.append(
            f"Clearly worse than the others, with their kappa against the rest: {wording.listed(names)}.{without}"
        )
    elif assessment.project.agreement.n_raters > 2 and not humans.backed_by_gold.any():
        causes.append("No rater is clearly worse than the others.")
    if assessment.humans_against_gold.most_fall_short:
        causes.append(assessment.humans_against_gold.most_fall_short)
    rare = np.flatnonzero(categories.judged.confirmed & categories.rare)
    if len(rare):
        index = int(rare[np.argmin(categories.judged.score.value[rare])])
        agreed = categories.agreement.specific_agreement[index]
        causes.append(
            f"When one picks the rare {quoted(categories.names[index])}, another agrees {agreed:.0%} of the time."
        )
    return causes


def _recovered_lately(recent: Assessment, section: Subjects, subject: list[str]) -> str | None:
    same = recent.section(section.kind, against_gold=section.against_gold)
    index = same.find(subject)
    if index is None or same.status(index) != "ok":
        return None
    score = same.judged.score[index]
    if score.low is None or score.low < same.threshold(index):
        return None
    return (
        f"Over the last {counted(score.n, 'shared item')} it is {wording.with_interval(score)}; if the problem is "
        "fixed, add a marker that starts scoring."
    )
