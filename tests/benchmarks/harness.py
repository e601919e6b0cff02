"""What every benchmark shares: a result against its target, and a fair timer."""

import time
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def row(self):
        target, verdict = "", ""
        if self.at_least is not None:
            target, verdict = f"≥ {self.at_least:g}", self.value >= self.at_least
        if self.at_most is not None:
            target, verdict = f"≤ {self.at_most:g}", self.value <= self.at_most
        verdict = {True: "met", False: "**missed**", "": ""}[verdict]
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"| {self.name} | {value} {self.unit} | {target} | {verdict} | {self.detail} |"


def seconds(work, repeats=5, clock=time.perf_counter):
    """The median time of `work()`."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return median(times)
