"""The cells of a CSV or TSV file."""

import codecs
import csv
import io
import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice

import chardet
import clevercsv
import numpy as np
import polars as pl

from beliefcore.arrays import Ints
from beliefcore.errors import InputError
from beliefcore.files.grid import Cells, Grid
from beliefcore.files.limits import Limits

# A table repeats a few short words, too few to tell one national code page from another.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ASCII = bytes(range(128))
SEPARATORS = (",", ";", "\t", "|")
SAMPLE_LENGTH = 16_000
LONGEST_CELL = csv.field_size_limit()
_SEPARATORS_IN_A_CELL = 1_000
# Polars would take a header such as "x^2" for the signature of a compressed file.
_LEAD_IN = b"\n"
# Excel's way of naming the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|:])"?[,;\t ]*(?=\n)', re.IGNORECASE)


def read_delimited(data: bytes, name: str, limits: Limits) -> Grid:
    text, assumed_letters = _decoded(data, name)
    text, separator = _with_separator(text)
    prepare = _measure if '"' not in text and _has_short_lines(text) else _requote
    content, lines, width = prepare(text, separator, name, limits)
    del text
    limits.check_shape(len(lines), width, name)
    schema = {str(number): pl.Categorical for number in range(width)}
    frame = pl.read_csv(
        content, skip_lines=1, has_header=False, separator=separator, schema=schema, missing_columns="insert"
    )
    return Grid(name, [Cells.cleaned(column) for column in frame], lines, separator, assumed_letters=assumed_letters)


def _decoded(data: bytes, name: str) -> tuple[str, str]:
    """The text, with every kind of line end as a newline, and its characters that depend on the code page."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{name}: this is not a table. Save it as CSV or .xlsx.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeError as error:
        raise InputError(
            f"{name}: the text is damaged, or in a code page other than Windows-1252. Save it as CSV UTF-8."
        ) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: there is a NUL character, so the file is damaged or is not text.")
    is_code_page = codecs.lookup(encoding).name == "cp1252"
    return text, bytes(dict.fromkeys(data.translate(None, _ASCII))).decode(encoding) if is_code_page else ""


def _with_separator(text: str) -> tuple[str, str]:
    if stated := _SEPARATOR_LINE.match(text):
        return text[stated.end() :], stated[1]
    dialect = clevercsv.Sniffer().sniff(text[:SAMPLE_LENGTH], delimiters=SEPARATORS)
    return text, (dialect and dialect.delimiter) or ","


def _has_short_lines(text: str) -> bool:
    """A line that could hold too long a cell would fill one of these stretches."""
    step = LONGEST_CELL // 2
    return all("\n" in text[end - step : end] for end in range(step, len(text) + 1, step))


def _measure(text: str, separator: str, name: str, limits: Limits) -> tuple[bytes, Ints, int]:
    """Text with no quotation marks as UTF-8, with each row's line and the most cells in a row."""
    height = text.count("\n") + (text[-1:] not in ("", "\n"))
    limits.check_shape(height, 1, name)
    content = _LEAD_IN + text.encode()
    # With only its separators and its end left, a line has one byte for each cell.
    marks = content.translate(None, bytes(set(range(256)) - {ord(separator), ord("\n")})) + b"\n"
    ends = np.flatnonzero(np.frombuffer(marks, dtype=np.uint8) == ord("\n"))
    return content, np.arange(1, height + 1), int(np.diff(ends).max())


def _requote(text: str, separator: str, name: str, limits: Limits) -> tuple[bytes, Ints, int]:
    """The same for any text. Polars takes only strict quoting, while people type `a, "b" ,5" disk`."""
    unpadded = re.sub(rf'" +(?=[{re.escape(separator)}\n]|$)', '"', text).encode()
    source, rewritten = io.TextIOWrapper(io.BytesIO(unpadded), "utf-8"), io.BytesIO()
    reader = csv.reader(
        _lines(source, separator, name, limits), delimiter=separator, skipinitialspace=True, strict=True
    )
    rewritten.write(_LEAD_IN)
    target = io.TextIOWrapper(rewritten, "utf-8", newline="")
    writer = csv.writer(target, delimiter=separator, lineterminator="\n")
    starts, width = array("q", [1]), 1
    try:
        # One row past the header and the limit is enough to refuse the file.
        for row in islice(reader, limits.rows + 2):
            writer.writerow(row)
            starts.append(reader.line_num + 1)
            width = max(width, len(row))
    except csv.Error as error:
        cause = "opens with a quotation mark but does not end with one"
        if "field limit" in str(error):
            cause = f"is longer than the limit of {LONGEST_CELL:,} characters, or {cause}"
        raise InputError(f"{name}, line {starts[-1]}: a cell {cause}.") from error
    target.flush()
    return rewritten.getvalue(), np.array(starts[:-1]), width


def _lines(source: Iterable[str], separator: str, name: str, limits: Limits) -> Iterator[str]:
    """A row is held whole before its cells can be counted, so stop at one that is too wide however it is quoted."""
    for line in source:
        if len(line) > LONGEST_CELL:
            limits.check_shape(1, line.count(separator) // _SEPARATORS_IN_A_CELL, name)
        yield line
