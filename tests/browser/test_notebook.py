"""logitlab.show in a real JupyterLab."""

import json
import os
import secrets
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driving import PLAYER, ROOT, free_port, new_page, wait_until_up

CELLS = [
    "import logitlab\nfrom logitlab.core import load_dataset, train\npets = load_dataset('pets')\n"
    "run = train(pets.table, pets.settings.but(solver='gd', epochs=6))\n"
    "logitlab.show(run, charts=['frontier', 'loss'])",
    "logitlab.show(run)",
]


@pytest.fixture
def notebook_address(tmp_path):
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [empty | {"source": source} for source in CELLS],
    }
    (tmp_path / "run.ipynb").write_text(json.dumps(notebook))
    port, token = free_port(), secrets.token_hex()
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = {name: str(tmp_path / name) for name in folders}
    env |= {"PYTHONPATH": str(ROOT), "JUPYTER_TOKEN": token}
    options = ["--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root"]
    # Each of these would otherwise ask the internet.
    options += [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | env) as lab:
        try:
            wait_until_up(f"http://127.0.0.1:{port}/api", lab)
            yield f"http://127.0.0.1:{port}/lab/tree/run.ipynb?token={token}"
        finally:
            lab.terminate()


def test_two_players_in_jupyterlab_keep_apart(browser, notebook_address, tmp_path):
    page = new_page(browser, height=2000)
    with page.context:
        page.goto(notebook_address)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        first, second = (page.locator(".jp-OutputArea iframe").nth(n).content_frame for n in (0, 1))
        for frame, charts in ((first, 2), (second, 6)):
            expect(frame.locator(PLAYER)).to_have_attribute("data-step", "6", timeout=60_000)
            expect(frame.locator(".panel")).to_have_count(charts)
        first.get_by_role("button", name="Previous step").click()
        page.keyboard.press("ArrowLeft")
        expect(first.locator(PLAYER)).to_have_attribute("data-step", "4")
        expect(second.locator(PLAYER)).to_have_attribute("data-step", "6")
        page.screenshot(path=tmp_path / "notebook.png")
