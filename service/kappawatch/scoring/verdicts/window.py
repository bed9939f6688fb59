"""Everything that is judged about one question in one window."""

from collections.abc import Mapping

import numpy as np

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.domain.policy import SubjectKind, Window
from kappawatch.scoring.labels.facts import AllTimeFacts
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import project as project_messages
from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages import subsets as subset_messages
from kappawatch.scoring.messages.wording import joined
from kappawatch.scoring.results import AgainstGold, Coefficient, Flag, LowSubset, RaterScores, Scores, share_fields_of
from kappawatch.scoring.verdicts import self_agreement
from kappawatch.scoring.verdicts.categories import CategorySubjects
from kappawatch.scoring.verdicts.gold import HumansAgainstGold, ModelsAgainstGold
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.models import Bystanders, ModelSubjects
from kappawatch.scoring.verdicts.neglect import CategoryUses, NeglectSubjects
from kappawatch.scoring.verdicts.pairs import PairSubjects
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.scoring.verdicts.slices import SliceSubjects
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.scoring.verdicts.teams import TeamSubjects
from kappawatch.stats.arrays import Floats, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import float_or_none

_CAUSES_FIRST = ("project", "rater", "model", "slice", "team", "neglect", "category", "pair")


class WindowVerdicts:
    """All of a question's subjects in one window. Nothing is computed until it is asked for."""

    def __init__(self, window: WindowLabels, all_time: "WindowVerdicts | None" = None) -> None:
        """`all_time` are the verdicts on the same labels in the other window, with which these share some work."""
        self.window = window
        self.scored = window.scored
        self.source = window.source
        self.project = ProjectSubject(window)
        self.categories = CategorySubjects(window)
        self.models = ModelSubjects(window, self.project)
        self._bystanders = Bystanders(window, self.project)
        self.humans_against_gold = HumansAgainstGold(window)
        self.models_against_gold = ModelsAgainstGold(window)
        self.slices: SliceSubjects = SliceSubjects(window, self.project, all_time.slices if all_time else None)
        self.teams: TeamSubjects = TeamSubjects(window, self.project, all_time.teams if all_time else None)
        self._uses: CategoryUses = all_time._uses if all_time else CategoryUses(window.scored)
        self.humans = HumanSubjects(window, self.project, self.humans_against_gold, (self.slices, self.teams))
        self.neglect = NeglectSubjects(window, self._uses)
        self.pairs = PairSubjects(window, self.project, self.humans)

    @property
    def _all_subjects(self) -> list[Subjects]:
        raters = [self.humans, self.models, self.humans_against_gold, self.models_against_gold]
        return [self.project, *raters, self.slices, self.teams, self.neglect, self.categories, self.pairs]

    def subjects(self, kind: SubjectKind, *, against_gold: bool = False) -> Subjects:
        return next(each for each in self._all_subjects if (each.kind, each.against_gold) == (kind, against_gold))

    def against_humans_of(self, rater: int) -> RaterSubjects:
        """Return the subjects among whom this rater is compared with the humans."""
        known = self.source.raters[rater]
        return self.humans if known.role == "human" and not known.excluded else self._outsiders_of(rater)

    def _outsiders_of(self, rater: int) -> ModelSubjects:
        known = self.source.raters[rater]
        return self.models if known.role == "model" and not known.excluded else self._bystanders

    def against_gold_of(self, rater: int) -> HumansAgainstGold:
        """Return the subjects among whom this rater is compared with gold."""
        return self.models_against_gold if self.source.raters[rater].role == "model" else self.humans_against_gold

    def without(self, raters: list[int]) -> "WindowVerdicts":
        """Return the verdicts that there would be without these raters."""
        if not raters:
            return self
        return WindowVerdicts(self.window.supposing(self.scored.without(raters), "without", *raters))

    def items_needed(self) -> Ints:
        """Return the codes of the items that a recent pass must load, some of them more than once."""
        scored_anew = [each for each in (*self._all_subjects, self._bystanders) if not each.needs_all_labels]
        return np.concatenate([each.items_needed() for each in scored_anew])

    @cached_property
    def score_without_each_rater(self) -> Floats:
        """The project's score without each rater, by rater code."""
        return self.window.pairable.score_without_each_rater()

    @property
    def has_anonymous_labels(self) -> bool:
        is_anonymous = self.source.is_anonymous
        if not is_anonymous.any():
            return False
        return self.window.all_time("anonymous", lambda: bool(is_anonymous[self.scored.pairable.rater].any()))

    def scores(self) -> Scores:
        scores = self.project.scores()
        if self.has_anonymous_labels:
            scores.n_raters = None
            scores.cohen_kappa = Coefficient(reason=project_messages.NO_COHEN_WITHOUT_RATERS)
            scores.notes.append(project_messages.ANONYMOUS_LABELS)
        if not self.window.is_recent and self.pairs.note:
            scores.notes.append(self.pairs.note)
        scores.low_subsets = self.low_subsets
        scores.n_slices, scores.n_team_pairs, unsliced = self.window.all_time("subsets", self._count_subsets)
        if self.low_subsets:
            scores.message = joined(scores.message, subset_messages.confirmed_low(self.low_subsets))
        if unsliced:
            scores.notes.append(subset_messages.not_sliced(unsliced, limits.SLICED_VALUES))
        return scores

    def _count_subsets(self) -> tuple[int, int, list[str]]:
        return self.slices.n_subsets, self.teams.n_subsets, self.source.attributes.unsliced

    @cached_property
    def low_subsets(self) -> list[LowSubset]:
        """The clearest of the slices and teams that are confirmed low."""
        return self.window.all_time("low subsets", lambda: [*self.slices.confirmed_low(), *self.teams.confirmed_low()])

    def flags(self) -> list[Flag]:
        """Return all flags: confirmed ones first, then causes before symptoms, then the worst first."""
        flagging = self._all_subjects
        if self.window.is_recent:  # most pairs share too few recent items to be judged on them
            flagging.remove(self.pairs)
        flags = [flag for subjects in flagging for flag in subjects.current_flags()]
        return sorted(flags, key=lambda flag: (flag.status != "confirmed", _CAUSES_FIRST.index(flag.kind), flag.score))

    def raters(self) -> list[RaterScores]:
        """Return everyone who has labelled this question: the worst first, and those who cannot be judged last."""
        labels = self.source.all
        n_labels = self.window.all_time("labels by rater", lambda: np.bincount(labels.rater, minlength=labels.n_raters))
        codes = np.flatnonzero((n_labels > 0) & ~self.source.is_anonymous).tolist()
        rows = [self._rater(code, int(n_labels[code])) for code in codes]
        return sorted(rows, key=lambda row: (row.status == "insufficient", row.kappa.value is None, row.kappa.value))

    def _rater(self, code: int, n_labels: int) -> RaterScores:
        rater = self.source.raters[code]
        subjects = self.against_humans_of(code)
        counts = subjects is self.humans
        score = subjects.statuses.score[code]
        retested = self._self_agreement.get(rater.id)
        verdict = subjects.verdict(code)
        if rater.excluded:
            verdict.reason = reasons.EXCLUDED.text
        elif rater.role == "gold":
            verdict.reason = reasons.IS_GOLD.text
        return RaterScores(
            **vars(verdict),
            rater=rater.name,
            display_name=rater.display_name,
            team=rater.team,
            role=rater.role,
            excluded=rater.excluded,
            n_labels=n_labels,
            n_items=score.n,
            kappa=Coefficient.of(score),
            others=Coefficient.of(self.humans.measurements.others[code]) if counts else None,
            alpha_without=self._project_without(code) if counts else Coefficient(reason=messages.NOT_IN_THE_PROJECT),
            standing=self.humans.standing(code) if counts else None,
            mean_difference=subjects.mean_difference(code),
            leaning=subjects.leanings.get(code),
            n_retests=retested.n if retested else 0,
            self_agreement=Coefficient.of(retested) if retested else None,
            overuses=subjects.overuses.get(code, []),
            underuses=subjects.underuses.get(code, []),
            most_often=subjects.mistakes.get(code),
            **share_fields_of(subjects.measurements.shares, code),
            gold=self._against_gold(code),
            like_for_like=self._outsiders_of(code).like_for_like(code) if rater.role == "model" else None,
        )

    @cached_property
    def _self_agreement(self) -> dict[int, stats.Estimate]:
        return self.window.all_time("self agreement", lambda: self_agreement.by_rater_id(self.window))

    def _project_without(self, code: int) -> Coefficient:
        value = float_or_none(self.score_without_each_rater[code])
        if value is None:
            return Coefficient(reason=messages.TOO_FEW_LEFT)
        return Coefficient(value=value, band=stats.band(value))

    def _against_gold(self, code: int) -> AgainstGold | None:
        subjects = self.against_gold_of(code)
        score = subjects.statuses.score[code]
        if not score.n:
            return None
        accuracy = float_or_none(subjects.measurements.accuracy[code])
        verdict = subjects.verdict(code)
        shares = share_fields_of(subjects.measurements.shares, code)
        return AgainstGold(**vars(verdict), n_items=score.n, accuracy=accuracy, kappa=Coefficient.of(score), **shares)


QuestionVerdicts = Mapping[Window, WindowVerdicts]


def judge(scored: ScoredLabels, facts: AllTimeFacts | None = None) -> QuestionVerdicts:
    """Return a question's verdicts in both windows. The labels of some items come with `facts` to recall."""
    everything = WindowVerdicts(WindowLabels(scored, "all", facts or AllTimeFacts()))
    recent = WindowVerdicts(WindowLabels(scored, "recent", facts or AllTimeFacts()), everything)
    return {"all": everything, "recent": recent}
