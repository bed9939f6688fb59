"""The metrics as Prometheus would read them."""

from prometheus_client.parser import text_string_to_metric_families


def scrape(client, **params):
    """By name and label values."""
    text = client.get(f"{client.address}/metrics", params=params).raise_for_status().text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {(each.name.removeprefix("kappawatch_"), *each.labels.values()): each.value for each in samples}
