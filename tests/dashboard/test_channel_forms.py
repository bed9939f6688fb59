"""A channel's form follows from its settings model."""

import json
from typing import Literal

from pydantic import Field, SecretStr

from kappawatch.dashboard import channel_forms
from kappawatch.notify.channels.posting import PostingSettings


class PagerSettings(PostingSettings):
    kind: Literal["pager"]
    key: SecretStr = Field(title="Routing key", description="From the pager's settings.")
    pin: str | None = Field(default=None, repr=False)
    rooms: list[str] = Field(examples=[["qa", "leads"]])
    volume: int = 3
    urgency: Literal["low", "high"] = "high"
    ring: bool = True

    def send(self, message):
        return self.post(b"{}", {})


def test_a_new_kind_gets_a_form_from_its_fields():
    form = channel_forms.form_of(PagerSettings)
    fields = {field.name: field for field in form.fields}

    assert (form.kind, form.title) == ("pager", "Add Pager")
    assert list(fields) == ["url", "key", "pin", "rooms", "volume", "urgency", "ring", "name"]
    assert (fields["key"].label, fields["key"].help) == ("Routing key", "From the pager's settings.")
    types = [fields[name].input_type for name in ("url", "key", "pin", "rooms", "volume")]
    assert types == ["url", "password", "password", "text", "number"]
    assert [name for name, field in fields.items() if field.attributes.get("required")] == ["url", "key", "rooms"]
    assert fields["rooms"].attributes["placeholder"] == "qa, leads"
    assert fields["urgency"].choices == [("high", "High"), ("low", "Low")]
    assert fields["ring"].choices == [("True", "Yes"), ("False", "No")]


def test_a_secret_is_stored_as_it_was_given():
    settings = PagerSettings(kind="pager", url="http://127.0.0.1/page", key="k3y", rooms=[])
    assert json.loads(settings.model_dump_json())["key"] == "k3y"


def test_the_built_in_forms_keep_their_field_names():
    names = {form.kind: {field.name for field in form.fields} for form in channel_forms.all_forms()}
    assert {kind: names[kind] for kind in ("slack", "webhook", "email")} == {
        "slack": {"url", "name"},
        "webhook": {"url", "name"},
        "email": {"recipients", "sender", "name", "host", "port", "security", "username", "password"},
    }
