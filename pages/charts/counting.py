"""Our own words about rows, for a table of counts, whose rows each hold many individuals."""

import re

_ROW = re.compile(r"\b([Aa] )?([Rr])ow(?=s?\b)")


def worded_for(noun: str, text: str) -> str:
    """`noun` is a design's. The text must hold none of the user's words."""

    def swap(found: re.Match[str]) -> str:
        article = f"{found[1][0]}n " if found[1] else ""
        return article + (noun.capitalize() if found[2] == "R" else noun)

    return text if noun == "row" else _ROW.sub(swap, text)
