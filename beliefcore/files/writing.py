"""CSV that is exact for scripts and safe to open in a spreadsheet."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

# About a millisecond of work, after which a server can turn to someone else.
ROWS_PER_CHUNK = 100

# Such text is written behind an apostrophe, which the table reader takes off again.
# Text that already has apostrophes there gets one more, or it would come back one short.
FORMULA_START = r"'*\s*[=+\-@＝＋－＠]"
_FORMULA = re.compile(FORMULA_START)
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")
_FLOATS, _BOOLS = (float, np.floating), (bool, np.bool_)


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The header, then the rows a batch at a time, so that a long table is never held whole."""
    # Most cells repeat one that is near. By type, since 1, 1.0 and True are equal and are not written alike.
    cell = lru_cache(maxsize=1024, typed=True)(_cell)
    yield _lines([header], cell)
    remaining = iter(rows)
    while chunk := _lines(islice(remaining, ROWS_PER_CHUNK), cell):
        yield chunk


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write to standard output in UTF-8, since a console's own code page may lack a subject's name."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.writelines(csv_chunks(header, rows))
    sys.stdout.flush()


def _lines(rows: Iterable[Sequence[object]], cell: Callable[[object], str]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, _FLOATS):
        return _number(value) if value == value else ""
    if value is None:
        return ""
    if isinstance(value, _BOOLS):
        return "true" if value else "false"
    # Older Pythons leave a lone carriage return unquoted, where it would begin a new row.
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


# Correlations of a few ranks take few values, and finding a float's shortest digits is slow.
@lru_cache(maxsize=2**14)
def _number(value: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return repr(float(value) + 0.0).removesuffix(".0")
