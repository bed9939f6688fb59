"""What the library raises. A score that cannot be computed is no error: it is undefined, with a reason."""

from collections.abc import Mapping
from string import Template


class StatsError(ValueError):
    """The input cannot be used. The message says why."""


class RatingsError(StatsError):
    """The ratings are malformed, or do not fit the scale."""


class ScaleError(StatsError):
    """The scale's values or weights are impossible."""


class PlanError(StatsError):
    """No sample size exists for these inputs. The template has `$kappa0`, `$kappa1` or `$marginals` for their names."""

    def __str__(self) -> str:
        return self.worded({})

    def worded(self, names: Mapping[str, str]) -> str:
        """Return the message with the caller's own names for those arguments."""
        arguments = {name: name for name in ("kappa0", "kappa1", "marginals")}
        return Template(self.args[0]).safe_substitute(arguments, **names)
