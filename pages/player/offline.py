"""A player spec as one HTML file that needs no server and no network."""

import re
from base64 import b64encode
from html import escape

from logitlab.pages.charts.spec import PlayerSpec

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
const packed = Uint8Array.from(atob("{spec}"), (letter) => letter.charCodeAt(0));
const player = new Player(document.querySelector("main"), Plotly);
player.load(await unpack(packed), {{ cue: {{}} }});
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.arrange();
</script>
</html>
"""


def offline_page(title: str, spec: PlayerSpec, font: bytes) -> str:
    """Users' text reaches it only escaped or inside the packed spec."""
    return _PAGE.format(
        title=escape(title),
        plotly=_inline(plotly_script()),
        player=_inline(bundle("player.js")),
        font=b64encode(font).decode(),
        spec=b64encode(pack(spec)).decode(),
    )


def _inline(script: str) -> str:
    return re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE)
