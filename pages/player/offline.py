"""A show as one HTML file that needs no server and no network."""

import re
from base64 import b64encode
from html import escape
from pathlib import Path

import streamlit as st

from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.server.static import player_script, plotly_script

from .packing import pack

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
const packed = Uint8Array.from(atob("{show}"), (letter) => letter.charCodeAt(0));
const player = new Player(document.querySelector("main"), Plotly);
player.load(await unpack(packed), {{ cue: {{}} }});
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.arrange();
</script>
</html>
"""


def offline_page(title: str, show: PlayerSpec) -> str:
    """Users' text reaches it only escaped or inside the packed show."""
    font = next(Path(st.__file__).parent.glob("static/static/media/SourceSansVF-Upright*"))
    return _PAGE.format(
        title=escape(title),
        plotly=_inline(plotly_script()),
        player=_inline(player_script()),
        font=b64encode(font.read_bytes()).decode(),
        show=b64encode(pack(show)).decode(),
    )


def _inline(script: str) -> str:
    return re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE)
