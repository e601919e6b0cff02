"""Columns of durations (timedelta), which the model reads as numbers with a unit."""

import pandas as pd

SECONDS_IN = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
_UNITS = "duration_units"


def with_durations_as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Each duration in the largest unit that its median fills. `duration_unit` gives that unit."""
    names = [name for name, dtype in table.dtypes.items() if dtype.kind == "m"]
    if not names:
        return table
    table, units = table.copy(deep=False), dict(table.attrs.get(_UNITS, {}))
    for name in names:
        seconds = table[name].dt.total_seconds().astype(float)
        sizes = seconds[seconds.abs() > 0].abs()
        median = sizes.median() if len(sizes) else 0
        units[name] = next((unit for unit, size in SECONDS_IN.items() if median >= size), "seconds")
        table[name] = seconds / SECONDS_IN[units[name]]
    table.attrs[_UNITS] = units
    return table


def duration_unit(table: pd.DataFrame, name: str) -> str | None:
    """The unit that `with_durations_as_numbers` gave a column; None if it held no durations."""
    return table.attrs.get(_UNITS, {}).get(name)
