"""How large a table may be."""

from dataclasses import dataclass

from beliefcore.errors import InputError

# A workbook's XML takes several times the room of the same table as CSV.
UNPACKED_ALLOWANCE = 5


@dataclass(frozen=True)
class Limits:
    """`rows` does not count the header. `cells` counts empty ones too, since they take memory all the same."""

    megabytes: int = 50
    rows: int = 1_000_000
    columns: int = 2_000
    cells: int = 25_000_000

    @property
    def bytes(self) -> int:
        return self.megabytes * 2**20

    def check_size(self, size: int, name: str) -> None:
        if size > self.bytes:
            raise InputError(f"{name}: the file is larger than the limit of {self.megabytes:,} MB.")

    def check_unpacked_size(self, size: int, name: str) -> None:
        if size > UNPACKED_ALLOWANCE * self.bytes:
            raise InputError(
                f"{name}: the workbook unpacks to more than the limit of {UNPACKED_ALLOWANCE * self.megabytes:,} MB. "
                "Save the table as CSV."
            )

    def check_shape(self, height: int, width: int, name: str, advice: str = "") -> None:
        sizes = {
            "rows": (height - 1, self.rows),
            "columns": (width, self.columns),
            "cells": (height * width, self.cells),
        }
        for unit, (size, limit) in sizes.items():
            if size > limit:
                raise InputError(f"{name}: the table is larger than the limit of {limit:,} {unit}. {advice}".strip())


DEFAULT_LIMITS = Limits()
# A subject of the paper's study gives 20 rows of answers, so this holds half a million subjects.
RESULT_LIMITS = Limits(megabytes=1_000, rows=10_000_000, cells=200_000_000)
