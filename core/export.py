"""A run to take home: as a Python script, and as a table of its steps."""

from collections.abc import Mapping
from dataclasses import fields
from pprint import pformat

import numpy as np
import pandas as pd

from .analysis.measures import Measures, squared_error_sums
from .analysis.peer import peer_call, peer_refusal
from .data.formula import r_code
from .data.reading import ReadOptions
from .settings import Settings
from .source import Source
from .training.run import Run
from .training.stepping import Position

_SCRIPT = '''"""Reproduces a Logit Lab run.

To install what it needs, run `pip install .` in a copy of the Logit Lab repository.
"""

{imports}

{loading}
settings = Settings(
{keywords}
)
# One thread, as in the app: more would round differently, and can change the number of epochs.
with threadpool_limits(1, "blas"):
    run = train(table, settings)
print(run.status, *run.notes, sep="\\n")
print(run.coefficients.to_string())

{peer}

# The same model in R, for a data frame `d`: on all rows, with no penalty.
{r_code}
'''

_PEER = """# scikit-learn's optimum for the same objective, on the same prepared training rows.
rows = run.design.train
model = {call}
model.fit(rows.features, rows.labels)
weights = np.column_stack([model.intercept_, model.coef_])
{rebase}print("scikit-learn, in the data's units:")
theirs = run.design.encoder.in_data_units(weights).T
print(pd.DataFrame(theirs, run.coefficients.index, run.coefficients.columns).to_string())"""

_REBASE = "weights = np.delete(weights - weights[run.reference], run.reference, axis=0)\n"


def built_in_loading(source: Source) -> str:
    options = "".join(f", {name}={value!r}" for name, value in source.options)
    return f"table = load_dataset({source.dataset!r}{options}).table"


def file_loading(name: str, options: ReadOptions) -> str:
    plain = vars(ReadOptions())
    chosen = ", ".join(f"{k}={v!r}" for k, v in vars(options).items() if v != plain[k])
    arguments = f"{name!r}, ReadOptions({chosen})" if chosen else repr(name)
    return f"# Save the data beside this script, under this name.\ntable = read_table({arguments})"


def literal_loading(table: pd.DataFrame) -> str:
    """For a small table that has no file."""
    columns = pformat(table.to_dict("list"), compact=True, sort_dicts=False)
    return f"table = pd.DataFrame(\n{columns}\n)"


def script(run: Run, loading: str) -> str:
    """`loading` is code that sets `table`. Users' text enters only as Python literals."""
    settings, plain = run.settings, Settings(target="")
    if run.history.ending == "time":
        settings = settings.but(epochs=max(run.epochs, 1))
    values = {field.name: getattr(settings, field.name) for field in fields(Settings)}
    values["changes"] = tuple(map(tuple, settings.changes))
    keywords = [
        f"    {name}={value!r},"
        for name, value in values.items()
        if name in ("target", "solver") or value != getattr(plain, name)
    ]
    refusal = peer_refusal(run)
    rebase = _REBASE if run.objective.classes > 2 else ""
    peer = f"# {refusal}" if refusal else _PEER.format(call=peer_call(run), rebase=rebase)
    readers = [
        name for name in ("load_dataset", "read_table", "ReadOptions") if f"{name}(" in loading
    ]
    imports = [
        *([] if refusal else ["import numpy as np"]),
        *(["import pandas as pd"] if "pd.DataFrame(" in loading + peer else []),
        *([] if refusal else ["from sklearn.linear_model import LogisticRegression"]),
        "from threadpoolctl import threadpool_limits",
        f"from logitlab.core import {', '.join(sorted(['Settings', 'train', *readers]))}",
    ]
    return _SCRIPT.format(
        imports="\n".join(imports),
        loading=loading,
        keywords="\n".join(keywords),
        peer=peer,
        r_code="\n".join(f"# {line}" for line in r_code(run.design, settings)),
    )


def history_table(run: Run, measures: Mapping[str, Measures]) -> pd.DataFrame:
    """A row for each kept step, with the coefficients in the data's units."""
    columns: list[tuple[str, np.ndarray]] = [
        ("epoch", run.history.epochs),
        ("objective", run.values),
    ]
    for part, measured in measures.items():
        columns += [
            (f"{part}_{name}", getattr(measured, name)) for name in ("loss", "accuracy", "auc")
        ]
    if run.settings.loss == "squared":
        states = run.states_at([Position(epoch) for epoch in run.history.epochs.tolist()])
        sums = squared_error_sums(states, measures["train"].loss, len(run.design.train.rows))
        columns.append(("train_squared_errors", np.array(sums)))
    weights = run.design.encoder.in_data_units(run.log_odds_weights(run.history.betas))
    names = run.design.class_names
    for index, name in enumerate(names):
        prefix = f"{name}: " if len(names) > 2 else ""
        terms = [prefix + term for term in run.design.encoder.term_names]
        if index != run.reference:
            columns += zip(terms, weights[:, index].T, strict=True)
    table = pd.DataFrame({position: values for position, (_, values) in enumerate(columns)})
    return table.set_axis([name for name, _ in columns], axis=1)
