"""Raters against a panel that they are no part of: models against the humans, and anyone against gold."""

from abc import abstractmethod

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.stats.arrays import Bools
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import NO_SHARED_ITEM


class AgainstPanel(RaterSubjects):
    """Coded by the categories that the humans, the panel and these subjects use, and by nobody else's."""

    @property
    @abstractmethod
    def _eligible(self) -> Bools:
        """By rater code: who is a subject here."""

    @property
    @abstractmethod
    def _panel_mask(self) -> Bools: ...

    @property
    def _subject_mask(self) -> Bools:
        return self._eligible[self.basis.sheet.ratings.rater]

    @cached_property
    def _used(self) -> Bools:
        ratings = self.basis.sheet.ratings
        in_play = self.basis.labels.mask | self._panel_mask | self._eligible[ratings.rater]
        return np.bincount(ratings.category[in_play], minlength=ratings.n_categories) > 0

    @cached_property
    def coding(self) -> Coding:
        return self.basis.sheet.coding.narrowed(self._used)

    def _labels(self, mask: Bools) -> stats.Ratings:
        """Return these of the sheet's labels in the codes of `coding`."""
        sheet = self.basis.sheet
        return sheet.coding.recoded(sheet.ratings.where(mask), self._used)

    @cached_property
    def panel(self) -> stats.Ratings:
        return self._labels(self._panel_mask)

    @cached_property
    def mask(self) -> Bools:
        """Of the sheet's labels that are in `ratings`."""
        sheet, subjects = self.basis.sheet, self._subject_mask
        if not subjects.any():
            return subjects
        return subjects & (np.bincount(self.panel.item, minlength=len(sheet.item_ids)) > 0)[sheet.ratings.item]

    @cached_property
    def ratings(self) -> stats.Ratings:
        return self._labels(self.mask)

    @cached_property
    def agreement(self) -> stats.PanelAgreement:
        if not self.mask.any():  # as in most projects
            nobody = stats.Estimates.undefined(np.zeros(len(self.basis.sheet.raters), dtype=np.int64), NO_SHARED_ITEM)
            return stats.PanelAgreement(nobody, nobody.value, nobody.value)
        return stats.panel_agreement(self.ratings, self.panel, self.coding.scale, focus=self.focus)
