import pytest

from kappawatch.client import Client
from kappawatch.dashboard.app import create_app
from tests.support.service import ADMIN_TOKEN, LOOPBACK


@pytest.fixture
def app_factory():
    """With the dashboard, which adds the call for the report."""
    return create_app


@pytest.fixture
def client(service):
    with Client(service.address, ADMIN_TOKEN, retry_seconds=0, **LOOPBACK) as client:
        yield client


@pytest.fixture
def reviews(client):
    """An empty project, whose path is the fixture `project`."""
    return client.create_project("reviews")
