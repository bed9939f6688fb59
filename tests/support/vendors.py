"""A simulated operation of two vendors, whose items are in three languages."""

from datetime import timedelta

import numpy as np

from kappawatch import simulation
from kappawatch.domain import clock

NAMES = ("negative", "positive", "neutral")
SHARES = (0.4, 0.35, 0.25)
TEAM_OF = {f"r{number}": ("acme", "bolt")[number % 2] for number in range(8)}


def labels(n=900, per_item=2, *, japanese=0.8, bolt_differs=False):
    """A sixth of the items are Japanese, at the given kappa. The French ones are nearly all negative."""
    rng = np.random.default_rng(3)
    language = np.array(["en", "en", "en", "en", "fr", "ja"])[np.arange(n) % 6]
    truth = np.where((language == "fr") & (rng.random(n) < 0.99), 0, rng.choice(3, size=n, p=SHARES))
    item, rater = simulation.assign(rng, n, len(TEAM_OF), per_item)
    answer = simulation.answer(rng, truth[item], np.where(language[item] == "ja", japanese, 0.8), SHARES)
    if bolt_differs:
        answer[(rater % 2 == 1) & (answer == 2)] = 1
    start = clock.now() - timedelta(minutes=n)
    return [
        {
            "item": f"i{number}",
            "rater": f"r{code}",
            "value": NAMES[value],
            "labeled_at": (start + timedelta(minutes=number)).isoformat(),
            "item_attributes": {"language": str(language[number]), "ticket": number},
        }
        for number, code, value in zip(item.tolist(), rater.tolist(), answer.tolist(), strict=True)
    ]


def set_teams(service, project):
    for name, team in TEAM_OF.items():
        service.ok("PUT", f"{project}/raters/{name}", {"team": team})
