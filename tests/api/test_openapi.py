"""The OpenAPI document: that it is complete, and that the service keeps to it whatever it is sent."""

import jsonschema_rs
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from kappawatch.dashboard.app import create_app
from kappawatch.platform import outbound
from tests.support.data import Team
from tests.support.servers import ROUNDS
from tests.support.service import ADMIN_TOKEN

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture
def app_factory():
    """The whole application, since the dashboard adds a route to the API."""
    return create_app


@pytest.fixture
def document(service):
    return service.get(f"{service.address}/openapi.json").json()


def operations(document):
    return {
        f"{method.upper()} {path}": each
        for path, methods in document["paths"].items()
        for method, each in methods.items()
    }


def resolved(document, node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return document["components"][section][name]


def has_example(document, node):
    node = resolved(document, node)
    fields = [field for name, field in node.get("properties", {}).items() if name != "next"]
    parts = [*fields, *node.get("oneOf", ()), *(node[key] for key in ("schema", "items") if key in node)]
    return "example" in node or "examples" in node or any(has_example(document, part) for part in parts)


def test_every_route_but_the_health_checks_names_its_authentication(document):
    schemes = {name: [key for way in each["security"] for key in way] for name, each in operations(document).items()}
    assert {name: found for name, found in schemes.items() if found != ["token"]} == {
        "GET /healthz": [],
        "GET /readyz": [],
        "POST /api/v1/projects/{slug}/webhooks/argilla": ["signature"],
        "POST /api/v1/projects/{slug}/webhooks/cvat": ["cvatSignature"],
    }
    assert set(document["components"]["securitySchemes"]) == {"token", "signature", "cvatSignature"}


def test_every_body_and_reply_has_a_type_and_an_example(document):
    lacking = []
    for name, operation in operations(document).items():
        replies = {
            status: resolved(document, reply) for status, reply in operation["responses"].items() if status != "204"
        }
        assert not operation["security"] or {"401", "503"} <= set(replies), name
        for status, message in (
            replies | ({"body": operation["requestBody"]} if "requestBody" in operation else {})
        ).items():
            assert (list(message["content"]) == ["application/problem+json"]) == (status[0] in "45"), (name, status)
            usual = next(iter(message["content"].values()))
            if not (usual["schema"] and has_example(document, usual)):
                lacking.append((name, status))
    assert lacking == []


def test_every_example_fits_its_type(document):
    def misfits(node):
        if isinstance(node, dict):
            if isinstance(node.get("examples"), list):
                validator = jsonschema_rs.Draft202012Validator(node | {"components": document["components"]})
                yield from (example for example in node["examples"] if not validator.is_valid(example))
            yield from misfits(list(node.values()))
        elif isinstance(node, list):
            yield from (misfit for part in node for misfit in misfits(part))

    assert list(misfits(document)) == []


def test_every_list_has_its_csv_form(document):
    forms = [
        each["responses"]["200"]["content"]
        for name, each in operations(document).items()
        if name.startswith("GET /api") and not name.endswith(("/export", "/report"))
    ]
    lists = [form for form in forms if "Page" in form["application/json"]["schema"]["$ref"]]
    assert len(lists) > 15
    assert [form for form in forms if "text/csv" in form] == lists


@pytest.mark.both_databases
def test_generated_requests_get_only_documented_replies_and_no_5xx(
    service, project, receiver, mail_server, document, monkeypatch
):
    def only_ours(host, _resolver=None):
        assert host == "127.0.0.1"
        return [host]

    monkeypatch.setattr(outbound, "addresses_of", only_ours)
    receiver.subscribe(service, project)
    service.score(project, Team(3).label(60, kappa=0.1))
    schema = schemathesis.openapi.from_dict(document)
    found = [result.ok() for result in schema.get_all_operations()]
    assert len(found) == len(operations(document))
    assert "GET /api/v1/projects/{slug}/report" in operations(document)
    session = requests.Session()
    session.trust_env = False
    failures = {}

    def fuzz(operation):
        @settings(max_examples=5 * ROUNDS, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(
            strategies.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
            strategies.integers(0, 3),
        )
        def send(case, stray):
            # Most go to rows that exist, since a 404 tests little.
            for name in case.path_parameters or () if stray != 3 else ():
                if name == "slug" or name.endswith("_id"):
                    case.path_parameters[name] = "reviews" if name == "slug" else 1
            # The service calls the addresses that it is given, so none may be made up.
            if isinstance(case.body, dict):
                if "url" in case.body:
                    case.body["url"] = receiver.url
                if "host" in case.body:
                    case.body |= {"host": "127.0.0.1", "port": mail_server.port}
            reply = case.call(
                base_url=service.address, session=session, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}
            )
            try:
                case.validate_response(reply, checks=CHECKS)
            except BaseException as error:  # its failures are no Exception
                failures[operation.label] = str(error)[:1500]

        send()

    # Reads first, while the project is whole, and its deletion last.
    for operation in sorted(found, key=lambda each: (each.method != "get", each.method == "delete", -len(each.path))):
        if operation.method == "delete":
            service.tick()  # whatever has been stored must also be fit to score and to send
        fuzz(operation)
    assert not failures, "\n".join(f"{name}: {failure}" for name, failure in failures.items())
