"""One column of a table, read as text, as categories or as numbers."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from beliefcore.arrays import Floats, Ints
from beliefcore.files.grid import Cells
from beliefcore.files.problems import Problems, Source
from beliefcore.files.spelling import fold, quoted

MISSING, UNKNOWN = -1, -2
# "None" and "unknown" are not here: in a table of cases they are more often a level than a gap.
NA_SPELLINGS = frozenset({"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "?", ".", "-", "–", "—"})

_PLAIN_SIGNS = dict(zip("−–－＋．０１２３４５６７８９", "---+.0123456789", strict=True))
_NUMBER = r"(?i)^[+-]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?|inf|infinity)$"
_MAYBE_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


@dataclass(frozen=True, eq=False)
class Categories:
    """`levels` in order of appearance, and each row's level number or `MISSING`.

    `missing` counts each spelling that was taken for a gap.
    """

    levels: tuple[str, ...]
    codes: Ints
    missing: dict[str, int]

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes[self.codes != MISSING], minlength=len(self.levels))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    source: Source
    # Semicolons come from countries where 1.234 may be a thousand and more.
    expects_decimal_commas: bool = False

    def __getitem__(self, row: int) -> str:
        return self.cells[row]

    def texts(self) -> list[str]:
        return self.cells.texts.gather(self.cells.codes).to_list()

    def categories(self, *, keep: Collection[str] = ()) -> Categories:
        """Merge spellings that differ in case or spacing. "NA" and the like are gaps unless named in `keep`."""
        gaps = NA_SPELLINGS - set(map(fold, keep)) | {""}
        texts = self.cells.texts.to_list()
        keys = [fold(text) for text in texts]
        if len(set(keys) - gaps) == len(keys):
            # Nothing to merge or set aside, as in a long column of subjects' names.
            return Categories(tuple(texts), self.cells.codes.astype(np.int64), {})
        spellings: dict[str, dict[str, int]] = {}
        missing: Counter[str] = Counter()
        for text, key, count in zip(texts, keys, np.bincount(self.cells.codes).tolist(), strict=True):
            tally = missing if key in gaps else spellings.setdefault(key, {})
            tally[text] = tally.get(text, 0) + count
        commonest = {key: max(tally, key=tally.__getitem__) for key, tally in spellings.items()}
        number = {key: place for place, key in enumerate(commonest)}
        codes = np.array([number.get(key, MISSING) for key in keys], dtype=np.int64)[self.cells.codes]
        return Categories(tuple(commonest.values()), codes, dict(missing))

    def has_more_values_than(self, most: int) -> bool:
        """Stops at the first one too many, where `categories` would hold them all."""
        keys = {""}
        for text in self.cells.texts:
            keys.add(fold(text))
            if len(keys) - 1 > most:
                return True
        return False

    def match(self, levels: Sequence[str]) -> Ints:
        """Each row's place among `levels`, or `MISSING`, or `UNKNOWN`."""
        exact = {level: number for number, level in enumerate(levels)}
        loose = dict.fromkeys(["", *NA_SPELLINGS], MISSING) | {fold(level): number for level, number in exact.items()}
        numbers = [exact.get(text, loose.get(fold(text), UNKNOWN)) for text in self.cells.texts]
        return np.array(numbers, dtype=np.int64)[self.cells.codes]

    def numbers(self, problems: Problems | None = None) -> Floats:
        """NaN for a gap. Cells that are not clearly numbers raise an error, or are added to `problems` if given."""
        texts, codes = self.cells.texts.str.replace_many(_PLAIN_SIGNS), self.cells.codes
        is_gap = texts.str.to_lowercase().is_in(["", "none", *NA_SPELLINGS])
        is_number = texts.str.contains(_NUMBER)
        found = Problems(self.source) if problems is None else problems
        found.add((~is_gap & ~is_number).to_numpy()[codes], lambda row: f"{self.cite(row)} is not a number.")
        found.add(
            self._ambiguous(texts, is_number).to_numpy()[codes],
            lambda row: (
                f"{self.cite(row)} could be a decimal or thousands. "
                "Remove the separator if it marks thousands, or else add a 0 at the end."
            ),
        )
        if problems is None:
            found.raise_if_any()
        return texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()[codes]

    def cite(self, row: int) -> str:
        """A cell, for a message."""
        return f"{quoted(self[row])} in column {quoted(self.name)}"

    def _ambiguous(self, texts: pl.Series, is_number: pl.Series) -> pl.Series:
        """1,234 and 1.234, unless the column's other numbers show which mark is the decimal one."""
        doubtful = texts.str.contains(_MAYBE_THOUSANDS)
        has_comma, has_point = (texts.str.contains(mark, literal=True) for mark in ",.")
        commas, points = ((has_mark & is_number & ~doubtful).any() for has_mark in (has_comma, has_point))
        comma_is_decimal = commas and not points
        point_is_decimal = not commas and (points or not self.expects_decimal_commas)
        return doubtful & ((has_comma & (not comma_is_decimal)) | (has_point & (not point_is_decimal)))
