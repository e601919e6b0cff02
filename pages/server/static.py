"""The scripts of the player, Plotly and Streamlit, served compressed and cached for good."""

import gzip
import json
import re
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, request_response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.file_util import get_static_dir

from logitlab.pages.player.packing import fingerprint

BROWSER = Path(__file__).parents[1] / "player" / "browser"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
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
    script = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    # This comment has Chromium compile it in the background, while the page is still starting.
    return f"//# allFunctionsCalledOnLoad\n{script}"


def addresses() -> dict[str, str]:
    """Where each script is served. The address changes whenever the script does."""
    base = _base()
    return {
        "player": f"{base}/scripts/player-{fingerprint(player_script().encode())}.js",
        "plotly": f"{base}/scripts/plotly-{version('plotly')}.js",
    }


def routes() -> list[Route]:
    scripts = {
        "player": lambda: player_script().encode(),
        "plotly": lambda: plotly_script().encode(),
    }
    return [
        Route(address, _for_good(scripts[name], "text/javascript"))
        for name, address in addresses().items()
    ]


def static_from_memory(app: ASGIApp) -> ASGIApp:
    """Middleware that serves Streamlit's own scripts and fonts in the same way.

    Streamlit reads them from disk for each visitor and sends them uncompressed, which costs as much
    as ten reruns. A route cannot do this: their path is reserved.
    """
    folder = Path(get_static_dir())
    known = {
        f"{_base()}/{file.relative_to(folder).as_posix()}": request_response(
            _for_good(file.read_bytes, MEDIA_TYPES[file.suffix])
        )
        for file in folder.glob("static/*/*")
        if file.suffix in MEDIA_TYPES
    }

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = known.get(scope["path"], app) if scope.get("method") == "GET" else app
        await answer(scope, receive, send)

    return serve


def plotly_first(app: ASGIApp) -> ASGIApp:
    """Middleware that has the browser fetch Plotly while Streamlit is still starting up."""
    hint = (b"link", f"<{addresses()['plotly']}>; rel=preload; as=script".encode())

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_hint(message: Message) -> None:
            if dict(message.get("headers", ())).get(b"content-type", b"").startswith(b"text/html"):
                message["headers"] = [*message["headers"], hint]
            await send(message)

        await app(scope, receive, send_with_hint if scope["type"] == "http" else send)

    return serve


def _for_good(read: Callable[[], bytes], media_type: str) -> Callable[..., Awaitable[Response]]:
    compressed = b""

    async def serve(request: Request) -> Response:
        nonlocal compressed
        headers = {"Cache-Control": "public, max-age=31536000, immutable"}
        headers |= {"Vary": "Accept-Encoding"}
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(await to_thread(read), 200, headers, media_type)
        compressed = compressed or await to_thread(lambda: gzip.compress(read(), 4))
        return Response(compressed, 200, headers | {"Content-Encoding": "gzip"}, media_type)

    return serve


def _base() -> str:
    """Routes of st.App do not get the base path put before them."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
