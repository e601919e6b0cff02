"""The browser's code. Its modules are joined when served, with no build step."""

import json
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from .packing import fingerprint

BROWSER = Path(__file__).with_name("browser")
GIF_ENCODER = Path(__file__).with_name("vendor") / "gifenc-1.0.3.js"
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def browser_file(name: str) -> str:
    return (BROWSER / name).read_text(encoding="utf-8")


@cache
def bundle(entry: str) -> str:
    """A module after all those that it imports, with the player's style sheets."""
    imports: dict[str, list[str]] = {}
    wanted = [entry]
    while wanted:
        if (name := wanted.pop()) not in imports:
            imports[name] = _IMPORT.findall(browser_file(name))
            wanted += imports[name]
    style = json.dumps("".join(browser_file(path.name) for path in sorted(BROWSER.glob("*.css"))))
    order = TopologicalSorter(imports).static_order()
    modules = [_IMPORT.sub("", browser_file(name)) for name in order]
    return "\n".join(
        [*modules, f'element("style", "", document.head, {{ textContent: {style} }});']
    )


def plotly_script() -> str:
    script = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    # This comment has Chromium compile it in the background, while the page is still starting.
    return f"//# allFunctionsCalledOnLoad\n{script}"


@cache
def script_paths() -> dict[str, str]:
    """Where each script is served, in the app's folder. The path changes when the script does."""
    return {
        "app": f"scripts/app-{fingerprint(bundle('app.js').encode())}.js",
        "plotly": f"scripts/plotly-{version('plotly')}.js",
        "gif": f"scripts/{GIF_ENCODER.name}",
    }
