"""When two typed names are the same."""

from kappawatch.values import folded


def typed_key(name: str) -> str:
    """Return the name without its letter case and extra spaces."""
    return " ".join(folded(name).split())
