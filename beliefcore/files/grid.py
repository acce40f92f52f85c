"""A file's cells, before anything is known about which row is the header."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from beliefcore.arrays import Flags, Ints
from beliefcore.files.writing import FORMULA_START

# Joining files leaves byte-order marks inside them, and web pages leave zero-width spaces.
_PADDING = r"^[\s\x{FEFF}\x{200B}]+|[\s\x{FEFF}\x{200B}]+$"


@dataclass(frozen=True, eq=False)
class Cells:
    """One column, in which row i holds `texts[codes[i]]`. Few texts fill many rows, so work is done on `texts`."""

    texts: pl.Series
    codes: NDArray[np.uint32]

    @classmethod
    def cleaned(cls, raw: pl.Series) -> Self:
        """Trim the text, compose its accents, and undo the writer's guard against formulas."""
        encoded = raw.cast(pl.Categorical).fill_null("")
        distinct = encoded.unique(maintain_order=True)
        ids = distinct.to_physical().to_numpy()
        code_of_id = np.zeros(int(ids.max(initial=0)) + 1, dtype=np.uint32)
        code_of_id[ids] = np.arange(len(ids))
        texts = distinct.cast(pl.String).str.replace_all(_PADDING, "").str.normalize("NFC")
        return cls(texts.str.replace(f"^'({FORMULA_START})", "${1}"), code_of_id[encoded.to_physical().to_numpy()])

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    @cached_property
    def filled(self) -> Flags:
        return (self.texts != "").to_numpy()[self.codes]

    def take(self, rows: Ints | Flags) -> "Cells":
        """Only these rows, and only the texts that they use."""
        codes = self.codes[rows]
        used = np.zeros(len(self.texts), dtype=np.bool_)
        used[codes] = True
        return Cells(self.texts.filter(used), (used.cumsum() - 1).astype(np.uint32)[codes])


@dataclass(frozen=True, eq=False)
class Grid:
    """`lines` holds each row's number in the file. Text has a `separator`; a workbook has `sheets`.

    `assumed_letters` are the characters of a text that is not Unicode, which another code page would read as others.
    """

    name: str
    columns: list[Cells]
    lines: Ints
    separator: str | None = None
    sheets: tuple[str, ...] = ()
    assumed_letters: str = ""
