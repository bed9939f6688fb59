"""The files in docs/monitoring/, run by a real Prometheus and Alertmanager. Grafana itself is not run."""

import json
import re

from kappawatch.jobs import registry
from tests.dashboard.support import team
from tests.support.prometheus import EXAMPLES, Monitoring
from tests.support.servers import wait_for
from tests.support.service import ADMIN_TOKEN

GRAFANA_VARIABLES = {"$project": "reviews", "$question": ".*", "$__rate_interval": "1m"}


def dashboard_queries():
    """Every query of the Grafana dashboard, with its variables filled in as Grafana would."""
    dashboard = json.loads((EXAMPLES / "grafana-dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            queries.append(re.fullmatch(r"label_values\((.+), \w+\)", variable["query"])[1])
    return [re.sub(r"\$\w+", lambda found: GRAFANA_VARIABLES[found[0]], query) for query in queries]


def test_an_alert_fires_outlasts_an_outage_and_resolves_and_every_panel_has_data(service, project, receiver, tmp_path):
    def told():
        return [alert for call in receiver.calls for alert in call.json()["alerts"]]

    with Monitoring(tmp_path, service, receiver, ADMIN_TOKEN) as monitoring:
        monitoring.start()
        service.score(project, team())
        registry.Ticker(service.runtime).tick()
        (alert,) = service.all(f"{project}/alerts")
        (firing,) = wait_for(told)
        assert firing["status"] == "firing"
        about = {"project": "reviews", "question": "label", "kind": "rater", "alert_id": str(alert["id"])}
        assert firing["labels"] == {"alertname": "KappawatchAlert", "job": "kappawatch", **about}
        assert firing["annotations"] == {
            "summary": "Open rater alert in reviews, question label: dee",
            "url": f"{service.runtime.public_url()}/projects/reviews/alerts#alert-{alert['id']}",
        }

        service.ok("POST", f"{project}/alerts/{alert['id']}/acknowledge")
        muted = {"KappawatchAlert": "suppressed", "KappawatchAlertMuted": "active"}
        wait_for(lambda: monitoring.states() == muted)

        queries = dashboard_queries()
        assert len(queries) > 10
        wait_for(lambda: monitoring.query("sum(rate(kappawatch_requests_total[1m])) > 0"))  # it takes several scrapes
        for query in queries:
            for name in re.findall(r"kappawatch_\w+", query):
                assert monitoring.query(name), f"There is no metric {name}"
            assert monitoring.query(query), f"No data for {query}"

        monitoring.use_token("revoked")
        down = 'ALERTS{alertname="KappawatchDown", alertstate="pending", job="kappawatch"}'
        wait_for(lambda: monitoring.query(f"count_over_time({down}[1m]) > 2"))  # the rules have run several times
        assert not monitoring.query("kappawatch_alert")
        assert monitoring.states() == muted

        service.ok("PUT", f"{project}/raters/dee", {"excluded": True})
        service.score(project)
        assert told() == [firing]
        monitoring.use_token(ADMIN_TOKEN)
        (resolved,) = wait_for(lambda: told()[1:], 30)
        assert (resolved["status"], resolved["labels"]) == ("resolved", firing["labels"])
