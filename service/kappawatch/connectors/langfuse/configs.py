"""Score configs, which say what people are asked, and the names by which the admin knows them."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from kappawatch.connectors.langfuse.scores import LangfuseModel
from kappawatch.connectors.payloads import ToolList, ToolTime
from kappawatch.domain.fields import Name
from kappawatch.domain.values import folded


class _Category(LangfuseModel):
    label: str
    value: float


class ScoreConfig(LangfuseModel):
    id: Name
    name: Name
    data_type: str
    created_at: ToolTime
    updated_at: ToolTime
    is_archived: bool = False
    min_value: float | None = None
    max_value: float | None = None
    categories: ToolList[_Category] | None = None

    @property
    def labels(self) -> list[str]:
        """Its categories, in the order of their numbers."""
        if self.data_type == "BOOLEAN":
            return ["false", "true"]
        return [category.label for category in sorted(self.categories or [], key=attrgetter("value"))]

    @property
    def scale(self) -> tuple[str, float | None, float | None]:
        """What must be equal for the scores of two configs to be compared."""
        if self.data_type == "NUMERIC":
            return self.data_type, self.min_value, self.max_value
        return self.data_type, None, None

    def is_comparable_to(self, other: "ScoreConfig") -> bool:
        """Return whether two people who think alike can give the same answer by this config and by the other."""
        has_no_shared_category = set(map(folded, self.labels)).isdisjoint(map(folded, other.labels))
        return self.scale == other.scale and not (self.labels and has_no_shared_category)

    def with_id(self, name: str) -> str:
        """Return a name with the end of the config's id, which tells it from others of that name."""
        return f"{name} ({self.id[-6:]})"


def with_present_names(names: Mapping[str, list[str]], configs: Sequence[ScoreConfig]) -> dict[str, list[str]]:
    """Return every name that each config has had, by its id. The first stays its question's, whatever it is renamed to.

    A config that takes the name of one with other answers gets the end of its id added, so that the two are not mixed.
    """
    known = {config.id: list(names.get(config.id, [])) for config in configs}
    for config in sorted(configs, key=attrgetter("created_at", "id")):
        if config.name in known[config.id]:
            continue
        namesakes = [other for other in configs if config.name in known[other.id]]
        is_taken = any((other.scale, set(other.labels)) != (config.scale, set(config.labels)) for other in namesakes)
        name = config.with_id(config.name) if is_taken else config.name
        if name not in known[config.id]:
            known[config.id].append(name)
    return known
