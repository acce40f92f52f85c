"""The one way in for tables: CSV, TSV and .xlsx, as people really save them."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np

from beliefcore.arrays import Flags, Ints
from beliefcore.errors import InputError
from beliefcore.files.column import Column
from beliefcore.files.delimited import read_delimited
from beliefcore.files.grid import Grid
from beliefcore.files.header import SAMPLE_ROWS, find_header
from beliefcore.files.limits import DEFAULT_LIMITS, Limits
from beliefcore.files.problems import Problems, Source
from beliefcore.files.spelling import fold_name, listed, quoted
from beliefcore.files.workbook import read_workbook

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of trimmed text. Rows count from 0; `source` knows where each is in the file."""

    source: Source
    columns: tuple[Column, ...]
    header_line: int
    sheets: tuple[str, ...] = ()
    assumed_letters: str = ""

    def __len__(self) -> int:
        return len(self.source.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def header_place(self) -> str:
        return f"{self.source.name}, {self.source.unit} {self.header_line}"

    @property
    def notes(self) -> list[str]:
        if len(self.sheets) > 1:
            return [f"{self.source.name}: the workbook's other sheets were not read."]
        return self.encoding_notes

    @property
    def encoding_notes(self) -> list[str]:
        """Nothing in a file says which code page it is in, but its owner can tell from the letters."""
        if not self.assumed_letters:
            return []
        return [
            f"{self.source.name} is not Unicode, so it was read as Western European text (Windows-1252), with the "
            f"characters {' '.join(self.assumed_letters)}. If those are wrong, save it as CSV UTF-8 and use that."
        ]

    def find(self, name: str) -> Column | None:
        """The column of this name, whatever its letter case and spacing."""
        key = fold_name(name)
        return next((column for column in self.columns if fold_name(column.name) == key), None)

    def column(self, name: str) -> Column:
        """Like `find`, for a column that must be there."""
        if column := self.find(name):
            return column
        cause = f"{self.header_place}: there is no column {quoted(name)}. It has {listed(self.names)}."
        raise InputError(" ".join([cause, *self.encoding_notes]))

    def take(self, rows: Flags | Ints) -> "Table":
        """Only these rows, which keep their places in the file."""
        source = replace(self.source, lines=self.source.lines[rows])
        columns = tuple(replace(column, cells=column.cells.take(rows), source=source) for column in self.columns)
        return replace(self, source=source, columns=columns)


def read_table(data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS, sheet: str | None = None) -> Table:
    """Read a file's bytes. Its content decides the format; `name` is only for messages."""
    limits.check_size(len(data), name)
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise InputError(f"{name}: this is an old .xls file or has a password. Save it as plain .xlsx or CSV.")
    if data.startswith(ZIP_SIGNATURE):
        return _below_header(read_workbook(data, name, limits, sheet))
    return _below_header(read_delimited(data, name, limits))


def open_table(path: str | PathLike[str], *, limits: Limits = DEFAULT_LIMITS, sheet: str | None = None) -> Table:
    """Read a file on disk, or a pipe."""
    try:
        limits.check_size(size := Path(path).stat().st_size, str(path))
        with Path(path).open("rb") as file:
            if size > DEFAULT_LIMITS.bytes:
                limits.check_shape(_count_lines(file), 1, str(path))
            # A pipe has no size to check. Asking for so many bytes sets that much memory aside.
            data = file.read(-1 if Path(path).is_file() else limits.bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    return read_table(data, str(path), limits=limits, sheet=sheet)


def _count_lines(file: BinaryIO) -> int:
    """A block at a time, so that too long a file is refused before it is held. Workbooks and UTF-16 count as none."""
    blocks = iter(partial(file.read, 2**20), b"")
    count = sum(block.count(b"\n") for block in takewhile(lambda block: b"\0" not in block, blocks))
    file.seek(0)
    return count


def _below_header(grid: Grid) -> Table:
    """Name the columns, and drop titles, empty rows and columns that have neither name nor content."""
    has_content = np.zeros(len(grid.lines), dtype=np.bool_)
    for cells in grid.columns:
        has_content |= cells.filled
    rows = np.flatnonzero(has_content)
    if len(rows) == 0:
        raise InputError(f"{grid.name}: the file is empty.")
    sample = [[cells[row] for cells in grid.columns] for row in rows[:SAMPLE_ROWS]]
    header = find_header(sample, (np.diff(rows[:SAMPLE_ROWS], prepend=-1) > 1).tolist())
    names, body = sample[header], rows[header + 1 :]
    source = Source(grid.name, grid.lines[body], "line" if grid.separator else "row")
    columns = {
        number: Column(name or f"column {number + 1}", cells.take(body), source, grid.separator == ";")
        for number, (name, cells) in enumerate(zip(names, grid.columns, strict=True))
        if name or cells.filled[body].any()
    }
    table = Table(source, tuple(columns.values()), int(grid.lines[rows[header]]), grid.sheets, grid.assumed_letters)
    _refuse_repeated_names(table)
    if grid.separator:
        last_named = max(number for number, name in enumerate(names) if name)
        _refuse_overflow(table, [column for number, column in columns.items() if number > last_named], grid.separator)
    return table


def _refuse_repeated_names(table: Table) -> None:
    seen = set()
    for name in table.names:
        if fold_name(name) in seen:
            raise InputError(
                f"{table.header_place}: two columns are named {quoted(name)}. Each needs its own name in the header."
            )
        seen.add(fold_name(name))


def _refuse_overflow(table: Table, past_header: list[Column], separator: str) -> None:
    """An unquoted 0,4 would otherwise be read as 0."""
    mark = "a tab" if separator == "\t" else quoted(separator)
    cause = (
        f"there are more cells than the header on line {table.header_line} has names. "
        f"A cell that holds {mark} needs quotation marks around it."
    )
    problems = Problems(table.source)
    for column in past_header:
        problems.add(column.cells.filled, lambda row: cause)
    problems.raise_if_any()
