"""The player's script and Plotly's, served by the app itself, compressed and cached for good."""

import gzip
import json
import re
from collections.abc import Callable
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pages.charts.packing import fingerprint

BROWSER = Path(__file__).with_name("browser")
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def browser_file(name: str) -> str:
    return (BROWSER / name).read_text(encoding="utf-8")


@cache
def player_script() -> str:
    """The modules as one, each after those it imports, with their style sheet."""
    sources = {path.name: browser_file(path.name) for path in sorted(BROWSER.glob("*.js"))}
    del sources["loader.js"]
    order = TopologicalSorter({name: _IMPORT.findall(text) for name, text in sources.items()})
    style = json.dumps("".join(browser_file(path.name) for path in sorted(BROWSER.glob("*.css"))))
    return "\n".join(
        [
            *(_IMPORT.sub("", sources[name]) for name in order.static_order()),
            f'element("style", "", document.head, {{ textContent: {style} }});',
        ]
    )


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def addresses() -> dict[str, str]:
    """Where each script is served. The address changes whenever the script does."""
    # Routes of st.App do not get the base path put before them.
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return {
        "player": f"{base}/scripts/player-{fingerprint(player_script().encode())}.js",
        "plotly": f"{base}/scripts/plotly-{version('plotly')}.js",
    }


def routes() -> list[Route]:
    scripts: dict[str, Callable[[], str]] = {"player": player_script, "plotly": plotly_script}

    def route(name: str, address: str) -> Route:
        compressed = cache(lambda: gzip.compress(scripts[name]().encode(), 4))

        def serve(request: Request) -> Response:
            headers = {"Cache-Control": "public, max-age=31536000, immutable"}
            headers |= {"Vary": "Accept-Encoding"}
            if "gzip" not in request.headers.get("accept-encoding", ""):
                return Response(scripts[name](), 200, headers, "text/javascript")
            headers |= {"Content-Encoding": "gzip"}
            return Response(compressed(), 200, headers, "text/javascript")

        return Route(address, serve)

    return [route(name, address) for name, address in addresses().items()]
