import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.processes import Processes
from tests.support.service import ADMIN_TOKEN

ROOT = Path(__file__).parents[2]
# Two raters mark the same span, and one of them a second: F1 is 2 × 1 / (1 + 2).
SCORE_SPANS = """
import sys, kappawatch.client
assert kappawatch.client.__file__.startswith(sys.prefix)
project = kappawatch.client.Client(*sys.argv[1:]).create_project("spans")
spans = [{"label": "person", "start": 0, "end": 3}, {"label": "place", "start": 9, "end": 14}]
project.send({"item": item, "rater": n, "value": spans[:n]} for item in range(30) for n in (1, 2))
project.wait()
print(project.scores()["f1"]["value"])
"""


def test_a_wheel_installed_elsewhere_serves_with_its_migrations_pages_and_client(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]  # by way of the sdist
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    packages = {name.split("/")[0] for name in packed if ".dist-info" not in name}
    assert packages == {"kappawatch", "kappawatch_workers", "kappawatch_migrations"}
    source = ROOT / "service"
    for folder in ("templates", "static"):
        files = (source / "kappawatch" / "dashboard" / folder).rglob("*.*")
        assert set() < {file.relative_to(source).as_posix() for file in files} <= packed

    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    install = [sys.executable, "-m", "pip", "--python", environment, "install", "--no-deps", "--no-index", wheel]
    subprocess.run(install, check=True, capture_output=True)
    # Lends the dependencies. A folder named in a .pth file comes last, and its editable install is not loaded.
    (site,) = environment.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    processes = Processes(tmp_path, environment / "bin" / "kappawatch")
    try:
        _, client = processes.serve()
        assert client.post_labels(client.create_project(), [("i1", "ana", "a")]) == 1
        assert "Sign in" in client.get(f"{client.address}/sign-in").text
        assert client.get(f"{client.address}/static/base.css").status_code == 200
        script = [environment / "bin" / "python", "-c", SCORE_SPANS, client.address, ADMIN_TOKEN]
        assert float(subprocess.check_output(script, cwd=tmp_path)) == pytest.approx(2 / 3)
    finally:
        processes.close()
