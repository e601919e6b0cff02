"""Finds the table that a link names. Only built-in tables enter the cache that all tabs share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from logitlab.core import Dataset, InputError, load_dataset
from logitlab.core.lazy import imported
from logitlab.core.source import Source

from .cache import Cache, CacheScope
from .files import LARGE_BYTES, File
from .progress import SILENT, Progress
from .results import Results
from .store import TabStore

if TYPE_CHECKING:
    from logitlab.core.data.proposal import Proposal
    from logitlab.core.data.reading import Reading, ReadOptions


class TableMissing(InputError):
    """A link names a table of the user's own that this tab does not hold."""


@dataclass(frozen=True, eq=False)
class OwnTable:
    """An upload or a drawing, with a cache that goes when it does."""

    words: Mapping[str, str]  # that name it in a link: its identity
    dataset: Dataset
    cache: Cache
    # Of an upload only.
    options: "ReadOptions | None" = None
    reading: "Reading | None" = None
    proposal: "Proposal | None" = None

    @property
    def identity(self) -> str:
        return f"{self.words['table']} {self.words.get('reading', '')}"

    @property
    def setup_key(self) -> tuple[str, ...]:
        """The same for every reading of a file that finds the same columns."""
        return (self.words["table"], *self.dataset.table.columns)


@dataclass(frozen=True)
class Tables:
    shared: Cache
    own: TabStore | None = None
    progress: Progress = SILENT

    def built_in(self, source: Source) -> Results:
        scope = CacheScope(self.shared, progress=self.progress)
        dataset = scope.get(source, lambda: load_dataset(source.dataset, **dict(source.options)))
        return Results(dataset, scope.under(source))

    def results_of(self, table: OwnTable) -> Results:
        return Results(table.dataset, CacheScope(table.cache, progress=self.progress))

    def find(self, kind: str, words: Mapping[str, str], problems: list[str]) -> OwnTable:
        """A link with no `table` word means the upload or drawing that was last in use."""
        if self.own is None:
            raise TableMissing("The table is not here yet.")
        last = self.own.last_words.get(kind, {})
        named = words if "table" in words else {**last, **words}
        name, opened = named.get("table", ""), self.own.opened.get(kind)
        if kind == "drawing" and (revision := self.own.revision(name)):
            if not opened or opened.words["table"] != name:
                identity = {"dataset": kind, "table": name}
                opened = OwnTable(identity, revision.sketch.dataset(), self.own.new_cache())
        elif kind == "upload" and (file := self.own.files.get(name)):
            options = link_options(named, problems)
            if not opened or (opened.words["table"], opened.options) != (name, options):
                opened = self.read(file, options)
            if "file" not in words and "target" in words:
                opened = self._as_first_released(file, opened)
        else:
            raise TableMissing("The table is not here yet.")
        self.own.opened[kind] = opened
        return opened

    def read(self, file: File, options: "ReadOptions") -> OwnTable:
        # Imported late: the reader would delay the first chart.
        reader, word, proposer = (
            imported(f"logitlab.core.data.{name}")
            for name in ("reading", "reading.words", "proposal")
        )
        assert self.own is not None
        self.progress.report("Reading the file", 0.1, at_once=file.size >= LARGE_BYTES)
        reading = reader.read_file(file.content(), options)
        reading.table.attrs["notes"] = reading.notes
        proposal = proposer.propose(reading.table)
        words = {"dataset": "upload", "file": file.name, "table": file.id}
        words |= {"reading": text} if (text := word.write_options(options)) else {}
        dataset = Dataset(file.name, "", "", reading.table, proposal.settings())
        return OwnTable(words, dataset, self.own.new_cache(), options, reading, proposal)

    def _as_first_released(self, file: File, table: OwnTable) -> OwnTable:
        """Links that name no file were made when declared categories counted as plain columns."""
        if table.options and "category" in map(str, table.dataset.table.dtypes):
            return self.read(file, replace(table.options, declared_categories=False))
        return table


def link_options(words: Mapping[str, str], problems: list[str]) -> "ReadOptions":
    """How the link says to read its file."""
    read_options = imported("logitlab.core.data.reading.words").read_options
    try:
        return read_options(words.get("reading", ""))
    except InputError as error:
        problems.append(str(error))
        return read_options("")
