"""Firefox and WebKitGTK, driven by the WebDriver protocols themselves.

Each context yields `run(address, script)`: it opens the address, and returns what the script, an
async JavaScript function, gives.
"""

import itertools
import json
import os
import signal
import subprocess
import tempfile
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import connect

from tests.browser.driving import free_port, wait_until_up


@contextmanager
def _running(*command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, start_new_session=True, **quiet)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGTERM)  # its own group, which has its children
        process.wait(20)


@contextmanager
def firefox():
    port, numbers = free_port(), itertools.count(1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Firefox would otherwise call its maker's services.
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);')
        options = "--headless", "--profile", profile, f"--remote-debugging-port={port}"
        with _running("firefox-esr", *options) as process:
            wait_until_up(f"http://127.0.0.1:{port}/", process)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:

                def send(method, **params):
                    socket.send(
                        json.dumps({"id": next(numbers), "method": method, "params": params})
                    )
                    reply = json.loads(socket.recv(90))
                    assert reply["type"] == "success", reply
                    return reply["result"]

                send("session.new", capabilities={})
                tab = send("browsingContext.create", type="tab")["context"]

                def run(address, script):
                    send("browsingContext.navigate", context=tab, url=address, wait="complete")
                    call = {
                        "expression": f"({script})().then(JSON.stringify)",
                        "awaitPromise": True,
                    }
                    reply = send("script.evaluate", target={"context": tab}, **call)
                    assert reply["type"] == "success", reply
                    return json.loads(reply["result"]["value"])

                yield run


@contextmanager
def webkit():
    port, direct = free_port(), urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def send(path, **body):
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}{path}", json.dumps(body).encode()
        )
        with direct.open(request, timeout=90) as reply:
            return json.load(reply)["value"]

    with _running("xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}") as process:
        wait_until_up(f"http://127.0.0.1:{port}/status", process)
        wanted = {"alwaysMatch": {"timeouts": {"script": 80_000}}}
        session = "/session/" + send("/session", capabilities=wanted)["sessionId"]

        def run(address, script):
            send(f"{session}/url", url=address)
            call = f"({script})().then(arguments[0], (error) => arguments[0](String(error)))"
            return send(f"{session}/execute/async", script=call, args=[])

        yield run
