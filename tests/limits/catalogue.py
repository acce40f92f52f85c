"""Every case."""

from tests.limits import accounts, archives, designs, fielding, knowledge, laboratory, tables
from tests.limits.capped import MB, ROOM_MB, Case

FORKED = {"the cap itself": Case(bytearray, lambda: (ROOM_MB + 100) * MB, "ran out of memory")}
for part in tables, designs, fielding, archives, knowledge, laboratory, accounts:
    FORKED |= part.CASES
