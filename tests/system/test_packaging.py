import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from tests.support.processes import Processes

ROOT = Path(__file__).parents[2]


def test_a_wheel_installed_elsewhere_serves_with_its_migrations_and_pages(tmp_path):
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
    finally:
        processes.close()
