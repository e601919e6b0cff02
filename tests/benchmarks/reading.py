"""Reading a file: against pandas.read_csv, its memory, and how soon a refusal comes."""

import io
import multiprocessing
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv

from logitlab.core.data.proposal import propose
from logitlab.core.data.reading import read_table
from logitlab.core.errors import InputError

from .harness import Result, seconds

ROWS, COLUMNS = 1_000_000, 20


def clean_csv(rows):
    rng = np.random.default_rng(0)
    columns = {f"x{i}": rng.normal(size=rows).round(4) for i in range(COLUMNS - 1)}
    score = sum(rng.normal(scale=0.7) * values for values in columns.values())
    file = io.BytesIO()
    outcome = (score > rng.logistic(size=rows)).astype(int)
    pyarrow.csv.write_csv(pa.table({**columns, "y": outcome}), file)
    return file.getvalue()


def against_pandas(name, data, at_least=None, **options):
    theirs = seconds(lambda: pd.read_csv(io.BytesIO(data), **options))
    ours = seconds(lambda: read_table(data))
    detail = f"{ours:.2f} s against {theirs:.2f} s"
    return Result(f"Read {name}: speed-up on pandas", theirs / ours, "×", at_least, detail=detail)


def extra_memory(data):
    """The most memory that reading adds. Run it in a new process, which has none to reuse."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    read_table(data)
    done.set()
    return max(sizes) - sizes[0]


def refusal(name, data):
    def refuse():
        try:
            read_table(data)
        except InputError:
            return
        raise AssertionError(f"{name} was not refused")

    return Result(f"Refuse {name}", seconds(refuse, 1), "s", at_most=2)


def measure() -> Iterator[Result]:
    data = clean_csv(ROWS)
    yield against_pandas("an upload of 1,000,000 × 20", data, at_least=1 / 3)
    european = data.replace(b",", b";").replace(b".", b",")
    yield against_pandas("it with decimal commas", european, sep=";", decimal=",")
    del european
    yield against_pandas("it with a few NA far down", data.replace(b",0.123,", b",NA,"))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        extra = pool.submit(extra_memory, data).result()
    yield Result("Read it: peak extra memory", extra / (8 * ROWS * COLUMNS), "× numbers", at_most=3)
    table = read_table(data)
    yield Result("Propose a model for it", seconds(lambda: propose(table), 3), "s", at_most=0.3)
    small = clean_csv(1000)
    yield Result("Read 1,000 × 20", 1000 * seconds(lambda: read_table(small)), "ms")
    yield refusal("40,000,000 rows", b"x,y\n" + b"1,0\n" * 40_000_000)
    yield refusal("90,000,000 cells", (b"1," * 99 + b"0\n") * 900_000)
    yield refusal("1,000,000 columns", (b"1," * 1_000_000 + b"0\n") * 50)
