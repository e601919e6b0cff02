"""A view as one HTML file that needs no server and no network."""

import re
from base64 import b64encode
from html import escape
from importlib.metadata import distribution
from pathlib import Path

from logitlab.pages.state.context import Context
from logitlab.pages.views import View, cue_of, packed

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
  h1 {{ margin: 0 0 6px; font-size: 1.1rem; }}
</style>
<main><h1>{title}</h1></main>
<script>{plotly}</script>
<script type="module">
{player}
const unpackText = (text) => unpack(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));
const player = new Player(document.querySelector("main"), Plotly);
player.load(await unpackText("{spec}"), {{ cue: await unpackText("{cue}") }});
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.arrange();
</script>
</html>
"""


def offline_page(title: str, context: Context, view: View) -> str:
    """It has the link's charts, and opens at the link's step and slider values.

    Users' text reaches it only escaped or packed.
    """
    return _PAGE.format(
        title=escape(title),
        plotly=_inline(plotly_script()),
        player=_inline(bundle("player.js")),
        font=b64encode(font()).decode(),
        spec=b64encode(packed(context, view).content).decode(),
        cue=b64encode(pack(cue_of(context, view))).decode(),
    )


def font() -> bytes:
    """The app's typeface, which Streamlit ships. Streamlit itself is not imported."""
    folder = Path(str(distribution("streamlit").locate_file("streamlit/static/static/media")))
    return next(folder.glob("SourceSansVF-Upright*")).read_bytes()


def _inline(script: str) -> str:
    return re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE)
