"""Simulated answers of spans or boxes."""

from dataclasses import dataclass

import numpy as np

from kappawatch.stats.arrays import bounds_of, owners, spans

_SIDE = 1_000  # of an image in pixels, and of a text in characters
_EVENNESS = 10  # of the items' difficulty: the sum of a beta distribution's parameters


@dataclass(frozen=True)
class Scene:
    """What there is to mark, and how well a usual rater marks it."""

    scale: str = "boxes"
    objects: float = 3  # on an item
    categories: int = 4
    found: float = 0.9
    invented: float = 0.05  # for each object
    relabelled: float = 0.03
    jitter: float = 0.06  # of an edge, as a share of the object's size

    def answers(self, rng: np.random.Generator, item: np.ndarray, attention: np.ndarray) -> list[list[dict]]:
        """Return an answer for each label. A rater finds `attention` times as many objects as usual."""
        n_objects = rng.poisson(self.objects, item.max() + 1)
        true_category, true_edges = self._objects(rng, n_objects.sum())
        ease = rng.beta(_EVENNESS * self.found, _EVENNESS * (1 - self.found), len(n_objects))
        label, seen = owners(n_objects[item]), spans(bounds_of(n_objects)[item], n_objects[item])
        is_found = rng.random(len(label)) < (ease[item] * attention)[label]
        label, seen = label[is_found], seen[is_found]
        size = np.tile(true_edges[seen, 2:] - true_edges[seen, :2], 2)
        edges = true_edges[seen] + rng.normal(0, self.jitter, size.shape) * size
        slip = rng.integers(1, max(self.categories, 2), len(seen)) * (rng.random(len(seen)) < self.relabelled)
        category = (true_category[seen] + slip) % self.categories

        inventor = owners(rng.poisson(self.objects * self.invented, len(item)))
        extra_category, extra_edges = self._objects(rng, len(inventor))
        parts = (label, inventor), (category, extra_category), (edges, extra_edges)
        label, category, edges = map(np.concatenate, parts)
        answers: list[list[dict]] = [[] for _ in item]
        order = np.lexsort((edges[:, 0], label))
        edges = np.maximum(edges[order].round(), 0).astype(int)
        for owner, code, own_edges in zip(label[order].tolist(), category[order].tolist(), edges.tolist(), strict=True):
            answers[owner].append(self._region(f"c{code}", *own_edges))
        return answers

    def _objects(self, rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
        shares = 1 / np.arange(1, self.categories + 1)
        size = rng.uniform(*((40, 200) if self.scale == "boxes" else (5, 25)), (n, 2))
        corner = rng.uniform(0, _SIDE - size)
        return rng.choice(self.categories, n, p=shares / shares.sum()), np.hstack([corner, corner + size])

    def _region(self, label: str, left: int, top: int, right: int, bottom: int) -> dict:
        if self.scale == "spans":
            return {"label": label, "start": left, "end": max(right, left + 1)}
        return {"label": label, "x": left, "y": top, "width": max(right - left, 1), "height": max(bottom - top, 1)}
