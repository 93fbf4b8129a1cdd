"""A real JupyterLab on the loopback interface, and its notebooks as a person sees them."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from dreamkit.home import bundled

PATIENCE = 180
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
expect.set_options(timeout=PATIENCE * 1000 / 3)


class Lab:
    """One server. Each notebook gets a kernel of its own, with the caller's environment at that moment."""

    def __init__(self, folder, browser):
        self.folder, self.browser, self.token = Path(folder), browser, secrets.token_hex(16)
        self.root, self.opened = self.folder / "root", []
        self.root.mkdir(parents=True)
        for name, values in SETTINGS.items():
            _write_json(self.folder / "settings/@jupyterlab" / f"{name}.jupyterlab-settings", values)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "XDG_"))}
        folders = {"HOME": "home", "JUPYTER_DATA_DIR": "data", "JUPYTERLAB_SETTINGS_DIR": "settings"}
        options = [
            *("--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root", f"--ServerApp.root_dir={self.root}"),
            *(f"--IdentityProvider.token={self.token}", "--LabApp.extension_manager=readonly"),
            *("--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"),
            *("--LabApp.expose_app_in_browser=True", '--ServerApp.jpserver_extensions={"jupyter_lsp": False}'),
        ]
        with (self.folder / "server.log").open("w") as log:
            self.server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                env={**inherited, **{name: str(self.folder / place) for name, place in folders.items()}},
                stdout=log,
                stderr=log,
            )

    def _url(self):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.server.poll() is None:
            for info in self.folder.glob("data/runtime/jpserver-*.json"):
                with contextlib.suppress(ValueError):
                    return json.loads(info.read_text())["url"]
            time.sleep(0.1)
        raise RuntimeError((self.folder / "server.log").read_text())

    def open(self, notebook, source=None, *, dark=False, size=(1280, 1000), scale=1):
        """Open a shipped notebook by name (or a list of code cells), run all its cells, and give its `Notebook`."""
        if isinstance(notebook, str):
            document = nbformat.read(bundled("notebooks", f"{notebook}.ipynb"), as_version=4)
        else:
            document = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in notebook])
        kernel = f"k{secrets.token_hex(4)}"
        passed = ("HOME", "DREAMKIT_HOME", "MEM0_DIR")
        env = {**{name: os.environ[name] for name in passed}, "DREAMKIT_SOURCE": str(source or "")}
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec = {"display_name": "Python 3", "language": "python"}
        _write_json(self.folder / "data/kernels" / kernel / "kernel.json", {**spec, "argv": argv, "env": env})
        document.metadata.kernelspec = {**spec, "name": kernel}
        path = f"{kernel}/{notebook if isinstance(notebook, str) else 'cells'}.ipynb"
        _write_json(self.root / path, document)
        context = self.browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            device_scale_factor=scale,
        )
        context.set_default_timeout(PATIENCE * 1000)
        opened = Notebook(context.new_page())
        self.opened.append(opened)
        opened.page.goto(f"{self._url()}lab/workspaces/{kernel}/tree/{path}?token={self.token}")
        opened.run_all()
        return opened

    def close_notebooks(self):
        while self.opened:
            self.opened.pop().close()

    def stop(self):
        self.server.terminate()
        self.server.wait(PATIENCE)


class Notebook:
    def __init__(self, page):
        self.page = page
        self.outputs = page.locator(".jp-OutputArea-output")

    def run_all(self):
        ready = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        self.page.wait_for_function(ready)
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        self.page.wait_for_function(ready)
        expect(self.outputs.filter(has_text="Loading widget")).to_have_count(0)

    def button(self, name, *, exact=False):
        return self.outputs.get_by_role("button", name=name, exact=exact)

    def text(self, text):
        return self.outputs.get_by_text(text).first

    def errors(self):
        """What failed, in a cell or in a widget."""
        failures = '[data-mime-type="application/vnd.jupyter.stderr"], .dk-notice[role="alert"]'
        return self.page.locator(failures).all_inner_texts()

    def set_dark(self, dark):
        self.page.emulate_media(color_scheme="dark" if dark else "light")
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", str(not dark).lower())
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def screenshot(self, path):
        """The whole notebook, however tall."""
        before = self.page.viewport_size
        height = self.page.evaluate("document.querySelector('.jp-WindowedPanel-viewport').scrollHeight")
        self.page.set_viewport_size({**before, "height": height + 160})
        self.page.evaluate("document.querySelector('.jp-WindowedPanel-outer').scrollTo(0, 0)")
        self.page.wait_for_timeout(500)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(before)

    def close(self):
        """Also ends the kernel, which lets go of its store."""
        if not self.page.is_closed():
            self.page.evaluate("window.jupyterapp?.shell.currentWidget?.sessionContext?.shutdown()")
            self.page.context.close()


@contextlib.contextmanager
def running_lab(folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        lab = Lab(folder, playwright.chromium.launch(executable_path=chromium()))
        try:
            yield lab
        finally:
            lab.stop()


def chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def _write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))
