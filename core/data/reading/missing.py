"""Which words mean "no value". NA is also North America, and None is also a dose."""

import re
from collections.abc import Collection, Mapping
from string import ascii_lowercase

# In lower case. These are missing wherever they stand.
_ALWAYS = {"", "n/a", "n.a.", "nan", "<na>", "nat", "null", "(null)", "\\n", "?"}
_ALWAYS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#error!"}
# These are missing among labels if the file uses them among numbers too.
_IF_USED_AMONG_NUMBERS = {"None", ".", "--"}
_AMONG_NUMBERS = {"na", "none", ".", "..", "-", "--", "–", "—", "missing", "unknown"}
_STATA_CODES = {f".{letter}" for letter in ascii_lowercase}
_AMONG_NUMBERS |= _STATA_CODES
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}


def looks_missing(word: str) -> bool:
    """Whether the word means "no value" when it stands among numbers."""
    return word.lower() in _ALWAYS or word.lower() in _AMONG_NUMBERS


def is_common(count: int, rows: int) -> bool:
    """Whether a word is used too often to be taken for a slip."""
    return count > max(1, rows / 20)


def missing_labels(
    labels: Mapping[str, int], rows: int, among_numbers: Collection[str]
) -> set[str]:
    """Which of a column's counted labels are missing, given the words in the number columns."""
    # Nan and Nat are names.
    missing = {word for word in labels if word.lower() in _ALWAYS and word not in ("Nan", "Nat")}
    missing |= _IF_USED_AMONG_NUMBERS & set(labels) & set(among_numbers)
    dotted = sum(count for word, count in labels.items() if word.startswith("."))
    if dotted < rows / 2:  # otherwise they are file types, such as .c
        missing |= _STATA_CODES & set(labels)
    if is_common(labels.get("None", 0), rows):
        missing.discard("None")
    if "NA" in labels:
        others = set(labels) - missing - {"NA"}
        codes = any(re.fullmatch("[A-Z]{2}", word) for word in others - {"NO", "OK"})
        if others.isdisjoint(_REGIONS) and ("NA" in among_numbers or not codes):
            missing.add("NA")
    return missing
