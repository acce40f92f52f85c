"""The cells of an .xlsx file."""

import io
import re
import zlib
from functools import lru_cache
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

import fastexcel
import numpy as np
import polars as pl

from beliefcore.errors import InputError
from beliefcore.files.grid import Cells, Grid
from beliefcore.files.limits import Limits
from beliefcore.files.shared_strings import SharedStrings, holds_shared_strings
from beliefcore.files.spelling import listed, quoted

_ADDRESS = re.compile(r"([A-Za-z]+)([0-9]+)")
# RuntimeError is how zipfile reports a password or an unknown kind of compression.
_DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
    zlib.error,
    expat.ExpatError,
    fastexcel.FastExcelError,
)


def read_workbook(data: bytes, name: str, limits: Limits, sheet: str | None) -> Grid:
    try:
        _check_size(data, name, limits)
        return _read_sheet(fastexcel.read_excel(data), name, sheet)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{name}: the workbook is damaged. Save it again as .xlsx or CSV.") from error


def _read_sheet(workbook: fastexcel.ExcelReader, name: str, wanted: str | None) -> Grid:
    """The wanted sheet, or else the first visible one with several columns, which passes over a sheet of notes."""
    sheets = workbook.sheet_names
    if wanted is not None and wanted not in sheets:
        raise InputError(f"{name}: there is no sheet {quoted(wanted)}. The sheets are {listed(sheets)}.")
    loaded = (workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string") for title in sheets)
    tables = (sheet.name for sheet in loaded if sheet.visible == "visible" and sheet.width > 1)
    title = wanted or next(tables, sheets[0])
    texts = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
    numbers = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="float").to_polars()
    columns = [Cells.cleaned(_unrounded(*pair)) for pair in zip(texts, numbers, strict=True)]
    place = f"{name}, sheet {quoted(title)}" if len(sheets) > 1 else name
    return Grid(place, columns, np.arange(1, texts.height + 1), sheets=tuple(sheets))


def _unrounded(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, fastexcel rounds numbers to nine places, which is enough to break a tie."""
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, texts)


def _check_size(data: bytes, name: str, limits: Limits) -> None:
    """Measure before loading: fastexcel allocates a sheet's whole rectangle, and aborts the process if it cannot."""
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name}: this is not an .xlsx workbook. Save the table as .xlsx or CSV.")
        limits.check_unpacked_size(sum(part.file_size for part in archive.infolist()), name)
        strings = SharedStrings()
        # A sheet's part may have any name, but its cells are always within this tag.
        parts = [
            part
            for part in archive.infolist()
            if part.filename.lower().endswith(".xml") or b"sheetData" in archive.read(part)
        ]
        for part in sorted(parts, key=lambda part: not holds_shared_strings(part.filename)):
            has_strings = holds_shared_strings(part.filename) or bool(strings.lengths)
            with archive.open(part) as xml:
                _parser(_Extent(name, limits), strings if has_strings else None).ParseFile(xml)
        limits.check_unpacked_size(strings.total, name)


def _parser(extent: "_Extent", strings: SharedStrings | None) -> expat.XMLParserType:
    """Following the text as well is slower, and most sheets have no long string to count."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = extent.see
    if strings:

        def start(tag: str, attributes: dict[str, str]) -> None:
            extent.see(tag, attributes)
            strings.start(tag, attributes)

        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, strings.end
        parser.CharacterDataHandler = strings.text.append
    return parser


class _Extent:
    """Follows a sheet's XML, and stops at the first value that lies too far out. Mere formatting does not count."""

    def __init__(self, name: str, limits: Limits) -> None:
        self.name, self.limits = name, limits
        self.row = self.column = self.height = self.width = 0

    def see(self, tag: str, attributes: dict[str, str]) -> None:
        # A row or a cell with no address follows the one before.
        match tag.rpartition(":")[2]:
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "c":
                address = _ADDRESS.fullmatch(attributes.get("r", ""))
                self.row = int(address[2]) if address else self.row
                self.column = _column_number(address[1]) if address else self.column + 1
            case "v" | "is" if self.row > self.height or self.column > self.width:
                self.height, self.width = max(self.height, self.row), max(self.width, self.column)
                advice = f"It reaches row {self.height:,} and column {self.width:,}; delete any stray cells."
                self.limits.check_shape(self.height, self.width, self.name, advice)


@lru_cache(maxsize=4096)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
