"""What the server keeps of an upload, and for how long."""

import sys
import time

import pytest
from playwright.sync_api import expect

from tests.browser.bringing import go_to, open_tab, send_file, upload
from tests.browser.driving import serving, visit


@pytest.fixture(scope="module")
def watched(browser, tmp_path_factory):
    command = [sys.executable, "-m", "streamlit", "run", "tests/browser/watched_app.py"]
    folder = tmp_path_factory.mktemp("server")
    env = {"LOGITLAB_FILE_MB": "3", "TMPDIR": str(folder)}
    with serving("--server.disconnectedSessionTTL=1", command=command, env=env) as server:
        server.folder = folder
        yield server


def table(name, rows=40):
    return f"private {name},z,y\n" + "".join(f"{n % 97},{n % 7},{n % 2}\n" for n in range(rows))


def holdings(page, server):
    return page.request.get(f"{server.url}/holdings").json()


def wait_for_tables(page, server, names):
    for _ in range(100):
        if holdings(page, server)["tables"] == names:
            break
        time.sleep(0.2)
    assert holdings(page, server)["tables"] == names


def test_a_table_goes_when_it_is_replaced_and_when_its_session_ends(page, watched):
    visit(page, f"{watched.url}/data")
    untouched = watched.folder.stat().st_mtime_ns
    upload(page, table("first", rows=200_000), "first.csv")
    assert watched.folder.stat().st_mtime_ns == untouched, "a temporary file was made"
    go_to(page, "Train")
    go_to(page, "Data")
    open_tab(page, "Histograms")
    open_tab(page, "Table")
    assert holdings(page, watched) == {"tables": ["first"], "files": 0, "limit": 3}
    upload(page, table("second"), "second.csv")
    wait_for_tables(page, watched, ["second"])
    go_to(page, "Train")
    page.goto("about:blank")
    wait_for_tables(page, watched, [])


def test_a_file_past_the_limit_is_refused(page, watched):
    visit(page, f"{watched.url}/data")
    send_file(page, table("large", rows=500_000))
    expect(page.get_by_test_id("stFileUploader")).to_contain_text("3.0MB or smaller")
    page.errors.clear()  # Streamlit logs its refusal
