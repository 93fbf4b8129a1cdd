import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from dreamkit.cli import jupyter, main
from dreamkit.home import home


def write_notebook(path, *sources, outputs=()):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": [{"source": source, "outputs": list(outputs)} for source in sources]}))


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(jupyter, "bundled", lambda *_: tmp_path / "shipped")
    return tmp_path / "shipped"


def test_unedited_notebooks_are_refreshed_and_edited_ones_kept(tmp_path, shipped):
    mine, names = tmp_path / "mine", ("damaged.ipynb", "deleted.ipynb", "edited.ipynb", "run.ipynb")
    for name in names:
        write_notebook(shipped / name, "old\ncode")
    jupyter.copy_notebooks(mine)
    (mine / "damaged.ipynb").write_text("{")
    (mine / "deleted.ipynb").unlink()
    write_notebook(mine / "edited.ipynb", "my code")
    write_notebook(mine / "run.ipynb", ["old\n", "code"], "", outputs=["42"])
    assert jupyter.copy_notebooks(mine) == []
    assert "42" in (mine / "run.ipynb").read_text()
    for name in names:
        write_notebook(shipped / name, "new code")
    assert jupyter.copy_notebooks(mine) == ["damaged.ipynb", "edited.ipynb"]
    assert ["new code" in (mine / name).read_text() for name in names] == [False, True, False, True]


def test_a_notebook_of_the_same_name_that_was_there_first_is_kept(tmp_path, shipped):
    write_notebook(shipped / "audit.ipynb", "ours")
    write_notebook(tmp_path / "audit.ipynb", "theirs")
    jupyter.copy_notebooks(tmp_path)
    assert "theirs" in (tmp_path / "audit.ipynb").read_text()


def test_a_mistyped_source_creates_nothing(tmp_path, capsys):
    assert main(["lab", str(tmp_path / "MEMROY.md"), "--folder", str(tmp_path / "notebooks")]) == 1
    assert "MEMROY.md" in capsys.readouterr().err
    assert not home().exists()
    assert list(tmp_path.iterdir()) == []


def test_a_source_is_passed_by_its_full_path_and_no_demo_is_built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "MEMORY.md").touch()
    assert jupyter.prepare("MEMORY.md", None).environment["DREAMKIT_SOURCE"] == str(tmp_path / "MEMORY.md")
    assert not (home() / "demo").exists()


def test_pis_store_is_that_of_the_folder_where_the_lab_starts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    environment = jupyter.prepare("pi", None).environment
    assert (environment["DREAMKIT_SOURCE"], environment["DREAMKIT_START"]) == (f"pi:project={tmp_path}", str(tmp_path))


def test_the_users_options_reach_jupyter_and_replace_ours(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr(jupyter, "start", launches.append)
    main(["lab", "--port", "9000", str(tmp_path), "--notebook-dir=elsewhere"])
    command = launches[0].command
    assert command[-2:] == ["--port=9000", "--notebook-dir=elsewhere"]
    assert "root_dir" not in str(command)


def test_jupyterlab_starts_on_loopback_with_this_interpreter_as_its_kernel(tmp_path):
    rival = tmp_path / "jupyter" / "kernels" / "python3" / "kernel.json"
    rival.parent.mkdir(parents=True)
    rival.write_text(json.dumps({"argv": ["another-python"], "display_name": "Other", "language": "python"}))
    environment = {**os.environ, "PATH": os.defpath, "JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    command = [Path(sys.executable).with_name("dreamkit"), "lab", str(tmp_path), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            info = _server_info(server, tmp_path / "jupyter" / "runtime")
            headers = {"Authorization": f"token {info['token']}"}
            with httpx.Client(base_url=info["url"], headers=headers, trust_env=False, timeout=60) as client:
                kernel = client.get("api/kernelspecs").json()["kernelspecs"]["python3"]["spec"]
                news = client.get("lab/api/settings/@jupyterlab/apputils-extension:notification").json()
                assert client.get("").headers["location"].startswith("/lab/tree/audit.ipynb")
                assert client.get("api/contents/audit.ipynb").status_code == 200
        finally:
            server.terminate()
    assert info["hostname"] == "127.0.0.1"
    assert kernel["argv"][0] == sys.executable
    assert news["schema"]["properties"]["fetchNews"]["default"] == "false"


def _server_info(server, runtime):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            with suppress(ValueError, httpx.TransportError):
                info = json.loads(path.read_text())
                httpx.get(f"{info['url']}api", trust_env=False)
                return info
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start.")
