"""Large mixed tables, categories of many levels and a slow optimum, in CPU time on one thread."""

import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import pyarrow as pa
from pyarrow import csv
from threadpoolctl import threadpool_limits

from logitlab.core import Settings
from logitlab.core.data.reading import ReadOptions
from logitlab.core.limits import limits
from logitlab.pages.state.cache import Cache
from logitlab.pages.state.files import File
from logitlab.pages.state.link import Link
from logitlab.pages.state.store import Store
from logitlab.pages.state.tables import Tables
from logitlab.pages.train import views as train_views
from logitlab.pages.train.context import find_outcome
from logitlab.pages.views import packed, view_of, views_module
from tests.pages.linking import context_at

from .harness import Result
from .tables import mixed

SLOW_OPTIMUM = "/?dataset=blobs&size=20000&classes=4&degree=12&l2=0"
KEPT_MODEL = "target:outcome;features:x2,x3,kind4"


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def write_table(path):
    options = csv.WriteOptions(quoting_style="none")
    csv.write_csv(pa.Table.from_pandas(mixed(1_000_000)), path, options)


def every_section(path):
    """In a process of its own, whose peak memory is then that of the visits."""
    threadpool_limits(1, "blas")
    tables = Tables(Cache(limits().shared_cache_mb), Store(limits().session_cache_mb).new_tab())
    table = tables.read(File.of("mixed.csv", Path(path).read_bytes()), ReadOptions())
    tables.own.keep_upload(table)
    words = context_at(Link("train", {**table.words}), tables).words_for(table.dataset.settings)
    links = [Link("train", words)] + [
        Link(page, words | {"tab": tab, "model1": KEPT_MODEL})
        for page in ("evaluate", "interpret", "compare", "data")
        for tab in views_module(page).SECTIONS
        if tab not in ("classes", "score", "draw")  # these show nothing of this table
    ]

    def visit(link):
        return cpu_seconds(lambda: packed(context := context_at(link, tables), view_of(context)))

    first, second = ([visit(link) for link in links] for _ in range(2))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    slow = sorted(zip(first, (link.words.get("tab", "train") for link in links), strict=True))
    detail = ", ".join(f"{name} {took:.1f} s" for took, name in slow[:-9:-1])
    return [
        Result("1,000,000 mixed rows: peak memory", peak, "GB", at_most=2.5),
        Result("first visits to every section", sum(first), "s", detail=detail),
        Result("the slowest second visit", max(second), "s", at_most=0.3),
    ]


def slow_optimum():
    context = context_at(SLOW_OPTIMUM)
    took = cpu_seconds(context.run)
    yield Result("blobs at degree 12: the run", took, "s")
    took = cpu_seconds(lambda: packed(context, train_views.view(context, early=True)))
    yield Result("from there to its charts", took, "s")
    took = cpu_seconds(lambda: find_outcome(context.results, context.run()))
    yield Result("from there to its outcome", took, "s")


def many_levels(classes, levels):
    table = mixed(10_000, classes, (3, 5, levels), numbers=8).drop(columns="joined").dropna()
    return table, Settings(target="outcome", categorical=["kind2"], l2=1e-4)


def measure() -> Iterator[Result]:
    # Imported here, so that the peers add nothing to the other process's memory.
    from .analysis import folds, path

    spawn = multiprocessing.get_context("spawn")
    with (
        NamedTemporaryFile() as file,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
        threadpool_limits(1, "blas"),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        pool.submit(write_table, file.name).result()
        visits = pool.submit(every_section, file.name)
        yield from slow_optimum()
        yield folds("five classes, 150 levels", *many_levels(5, 150))
        yield folds("two classes, 1,500 levels", *many_levels(2, 1500))
        for penalty in ("l1", "l2"):
            yield path("five classes, 150 levels", *many_levels(5, 150), penalty)
        yield from visits.result()
