"""A view as one HTML file that needs no server and no network."""

import json
import re
from base64 import b64encode
from html import escape
from importlib.metadata import distribution
from pathlib import Path

from logitlab.pages.state.context import Context
from logitlab.pages.views import View, cue_of, packed, packed_replay

from .packing import pack
from .scripts import bundle, plotly_script

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
  :root {{ color-scheme: light dark; }}
  @font-face {{ font-family: "Source Sans"; font-weight: 100 900;
    src: url("data:font/woff2;base64,{font}"); }}
  body {{ margin: 8px 20px; font-family: "Source Sans", sans-serif;
    color: light-dark(#1c2430, #eef1f6); background: light-dark(#ffffff, #10141b); }}
{style}
</style>
{body}
</html>
"""

_ONE_VIEW = """<main><h1>{title}</h1></main>
<script>{plotly}</script>
<script type="module">
{player}
const player = new Player(document.querySelector("main"), Plotly);
const [spec, cue, replay] = await Promise.all({parts}.map((text) => text && unpackBase64(text)));
player.load(spec, {{ cue, replay }});
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.arrange();
</script>"""


def offline_page(title: str, context: Context, view: View) -> str:
    """It has the link's charts, and opens at the link's step and slider values.

    Users' text reaches it only escaped or packed.
    """
    cue = cue_of(context, view)
    # The history may not have recorded the step that it is paused at.
    near = (
        packed_replay(context, view, cue["position"], cue["byUpdate"]) if cue["position"] else b""
    )
    parts = packed(context, view).content, pack(cue), near
    body = _ONE_VIEW.format(
        title=escape(title),
        plotly=inline(plotly_script()),
        player=inline(bundle("player.js")),
        parts=json.dumps([b64encode(part).decode() for part in parts]),
    )
    return html_page(title, "h1 { margin: 0 0 6px; font-size: 1.1rem; }", body)


def html_page(title: str, style: str, body: str) -> str:
    """A whole page with the app's typeface and colours. Only `title` is plain text."""
    typeface = b64encode(font()).decode()
    return _PAGE.format(title=escape(title), font=typeface, style=style, body=body)


def font() -> bytes:
    """The app's typeface, which Streamlit ships. Streamlit itself is not imported."""
    folder = Path(str(distribution("streamlit").locate_file("streamlit/static/static/media")))
    return next(folder.glob("SourceSansVF-Upright*")).read_bytes()


def inline(script: str) -> str:
    """JavaScript that can stand inside a script element."""
    return re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE)
