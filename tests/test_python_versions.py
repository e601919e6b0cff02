"""The Makefile and the package agree on which Pythons will do."""

import re
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(("minor", "works"), [(10, False), (11, True), (14, True), (15, False)])
def test_only_pythons_with_wheels_for_the_pins_are_accepted(minor, works):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (f"3.{minor}.1" in SpecifierSet(project["requires-python"])) == works
    [check] = re.findall(r"-c 'import sys; (.*)'", (ROOT / "Makefile").read_text())
    refusals = []
    exec(check, {"sys": SimpleNamespace(version_info=(3, minor, 1), exit=refusals.append)})
    assert bool(refusals) != works
