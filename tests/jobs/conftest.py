"""A stand-in for Label Studio, which a project can be connected to."""

import pytest

from kappawatch.store import service_facts
from tests.support.tools import LabelStudioStandIn


@pytest.fixture
def studio(service):
    with service.runtime.database.write() as connection:
        service_facts.put(connection, "served_on", service.address)
    studio = LabelStudioStandIn()
    yield studio
    studio.stop()
