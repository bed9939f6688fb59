import pkgutil
from importlib import import_module

from pydantic import BaseModel

from kappawatch import connectors


def collections_of_fallible_values(schema):
    """Yield each list or dict in a pydantic core schema whose members can be refused."""
    if isinstance(schema, dict):
        members = schema.get("items_schema") or schema.get("values_schema")
        if schema.get("type") in ("list", "dict") and members and members["type"] != "any":
            yield schema
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from collections_of_fallible_values(part)


def test_every_list_in_a_tools_payload_stops_at_its_first_error():
    """Each error takes a kilobyte, and only the first is shown."""
    modules = [
        import_module(each.name) for each in pkgutil.walk_packages(connectors.__path__, "kappawatch.connectors.")
    ]
    models = {
        each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, BaseModel) and each.__module__ == module.__name__
    }
    found = [
        (model.__name__, each.get("fail_fast"))
        for model in models
        for each in collections_of_fallible_values(model.__pydantic_core_schema__)
    ]
    assert found
    assert [name for name, stops in found if not stops] == []
