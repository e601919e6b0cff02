"""The server as deployed: private by default, quick to stop, and replicated behind nginx."""

import asyncio
import ipaddress
import os
import shutil
import subprocess
import sys
import urllib.request
from contextlib import ExitStack
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from logitlab.pages.state.link import PAGES
from tests.benchmarks.classroom import LONG_RUN, csv_file
from tests.benchmarks.student import Student, play_out
from tests.browser import driving
from tests.browser.bringing import go_to, upload
from tests.browser.driving import PLAYER, ROOT, free_port, serving, visit

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")

# The app, with every attempt to reach or look up another host written down and stopped.
WATCHED = """
import os, sys
from streamlit.web import cli

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("localhost", "127.0.0.1", "::1"):
        with open(os.environ["CONTACTS"], "a") as contacts:
            print(event, host, file=contacts)
        raise OSError("another host")

sys.addaudithook(watch)
cli.main(["run", "app.py", *sys.argv[1:]], prog_name="streamlit")
"""


def test_by_default_nothing_leaves_this_machine(page, tmp_path):
    contacts, requested = tmp_path / "contacts", []
    contacts.touch()
    page.on("request", lambda request: requested.append(request.url))
    page.on("websocket", lambda socket: requested.append(socket.url))
    command = [sys.executable, "-c", WATCHED]
    with serving(command=command, env={"CONTACTS": str(contacts)}) as server:
        visit(page, server.url)
        for name in list(PAGES)[1:]:
            page.get_by_role("link", name=name).click()
            expect(page).to_have_title(f"{name.capitalize()} · Logit Lab", timeout=30_000)
            driving.settle(page)
        page.goto("about:blank")
        with pytest.raises(InvalidStatus):
            play_out(Student(server.url).connect(origin="http://elsewhere.invalid"))
        sockets = psutil.Process(server.pid).net_connections()
    listening = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
    assert listening
    assert all(ipaddress.ip_address(address).is_loopback for address in listening)
    assert contacts.read_text() == ""
    hosts = {urlsplit(address).netloc for address in requested} - {""}
    assert hosts == {urlsplit(server.url).netloc}


def test_sigterm_does_not_wait_for_a_long_run():
    async def stop_while_training(server):
        student = await Student(server.url).connect()
        running = asyncio.create_task(student.open(LONG_RUN.format(0)))
        await asyncio.wait_for(student.sees_progress.wait(), 60)
        server.terminate()
        await asyncio.to_thread(server.wait, 30)
        running.cancel()

    with serving(env={"LOGITLAB_RUN_SECONDS": "600"}) as server:
        play_out(stop_while_training(server))
        assert server.returncode in (0, -15)


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    """docs/nginx.conf with only its three ports changed. Yields its address and the two apps."""
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no nginx on PATH")
    folder, site = tmp_path_factory.mktemp("nginx"), (ROOT / "docs" / "nginx.conf").read_text()
    with ExitStack() as stack:
        env = {"STREAMLIT_SERVER_BASE_URL_PATH": "logitlab"}
        apps = [stack.enter_context(serving(env=env, base="/logitlab")) for _ in range(2)]
        front = f"127.0.0.1:{free_port()}"
        ports = {"listen 80;": f"listen {front};"}
        ports |= {f":{8501 + n};": f":{urlsplit(app.url).port};" for n, app in enumerate(apps)}
        for documented, free in ports.items():
            assert site.count(documented) == 1
            site = site.replace(documented, free)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site}}}"
        )
        nginx = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        stack.enter_context(nginx)
        stack.callback(nginx.terminate)
        driving.wait_until_up(f"http://{front}/logitlab/_stcore/health", nginx)
        yield f"http://{front}/logitlab", apps


def sessions_of(app):
    port, sockets = urlsplit(app.url).port, psutil.Process(app.pid).net_connections()
    return sum(s.laddr.port == port and s.status == psutil.CONN_ESTABLISHED for s in sockets)


def test_a_hall_at_one_address_spreads_over_the_replicas_and_stays_put(replicas):
    address, apps = replicas
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def new_cookie():
        with direct.open(f"{address}/") as reply:
            cookies = [cookie.split(";")[0] for cookie in reply.headers.get_all("Set-Cookie")]
        return next(cookie for cookie in cookies if cookie.startswith("logitlab_replica="))

    async def spread(cookies):
        before = [sessions_of(app) for app in apps]
        classroom = [
            await Student(address).connect(additional_headers={"Cookie": c}) for c in cookies
        ]
        counts = [sessions_of(app) - count for app, count in zip(apps, before, strict=True)]
        await asyncio.gather(*(student.close() for student in classroom))
        return sorted(counts)

    cookies = [new_cookie() for _ in range(100)]
    assert play_out(spread(cookies))[0] >= 20
    assert play_out(spread(cookies[:1] * 20))[0] <= 0


def test_player_upload_and_download_work_behind_nginx(replicas, page):
    visit(page, f"{replicas[0]}?dataset=pets&step=40")
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(PLAYER)).to_have_attribute("data-step", "41")

    visit(page, f"{replicas[0]}/data")
    upload(page, csv_file(20_000))  # twice what nginx allows by default
    go_to(page, "Train")
    assert page.url.startswith(f"{replicas[0]}/?dataset=upload")
    page.get_by_text("Take it home").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="History (CSV)").click()
    history = pd.read_csv(download.value.path())
    assert len(history) > 1
    assert any("x19" in column for column in history.columns)
