"""Raters against a panel that they are no part of: models against the humans, and anyone against gold."""

from abc import abstractmethod

import numpy as np

from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import PanelMeasurements
from kappawatch.scoring.results import CoefficientName
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.stats.arrays import Bools
from kappawatch.stats.caching import cached_property


class AgainstPanel(RaterSubjects):
    """Scored by the answers that the humans, the panel and these subjects give, and by nobody else's."""

    @property
    @abstractmethod
    def _eligible(self) -> Bools:
        """Return a mask of the raters who are subjects here."""

    @property
    @abstractmethod
    def _panel_mask(self) -> Bools: ...

    @property
    def _subject_mask(self) -> Bools:
        return self.source.by_raters(self._eligible)

    @cached_property
    def _in_play(self) -> tuple[Bools, LabelSet]:
        """The labels of the humans, the panel and the subjects, as a mask and narrowed to their answers."""
        mask = self.scored.mask | self._panel_mask | self.source.by_raters(self._eligible)
        return mask, self.source.all.where(mask).narrowed()

    def _labels_in(self, mask: Bools) -> LabelSet:
        """Return some of the labels in play, coded like the others."""
        in_play, labels = self._in_play
        return labels.where(mask[in_play])

    @cached_property
    def _has_subjects(self) -> bool:
        """Whether anyone has a label to score. In most projects nobody has, and no label need be copied."""
        return bool(self._subject_mask.any())

    @cached_property
    def mask(self) -> Bools:
        """A mask of the subjects' labels on the panel's items."""
        item = self.source.all.item
        if not self._has_subjects:
            return np.zeros(len(item), dtype=bool)
        has_panel = np.bincount(item[self._panel_mask], minlength=self.source.n_items) > 0
        return self._subject_mask & has_panel[item]

    @cached_property
    def labels(self) -> LabelSet:
        return self._labels_in(self.mask) if self._has_subjects else self.source.all.where(self.mask)

    @cached_property
    def panel(self) -> LabelSet:
        return self._labels_in(self._panel_mask) if self._has_subjects else self.labels

    @cached_property
    def measurements(self) -> PanelMeasurements:
        return self.labels.measure_against(self.panel, self.focus)

    @property
    def judged_by(self) -> CoefficientName:
        return self.measurements.judged_by
