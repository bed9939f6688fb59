"""Calls for the export of final labels."""


def export(service, project, **params):
    reply = service.get(f"{project}/final/export", params=params)
    assert reply.is_success, reply.text
    return reply.content


def refusal(service, project, **params):
    reply = service.get(f"{project}/final/export", params=params)
    assert reply.status_code == 422, reply.text
    return reply.json()["detail"]


def votes(item, *values, **fields):
    return [{"item": item, "rater": str(rater), "value": value, **fields} for rater, value in enumerate(values, 1)]
