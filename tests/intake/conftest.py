import pytest

from tests.support.studio_project import StudioProject


@pytest.fixture
def simulated(service, project):
    """A simulated Label Studio project that feeds `project`."""
    simulated = StudioProject(service)
    yield simulated
    simulated.stop()
