"""A workbook stores a repeated text once, so a small one can still unpack to a huge table."""

from collections import Counter

# Shorter texts take no more than a few times the room of the XML that refers to them.
_LONG = 100


def holds_shared_strings(part: str) -> bool:
    return part.lower().endswith("sharedstrings.xml")


class SharedStrings:
    """Follows the XML of the strings and then of the sheets. `total` is what all cells take from long strings."""

    def __init__(self) -> None:
        self.lengths: Counter[int] = Counter()
        self.strings = self.total = 0
        self.is_shared = False
        self.text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if (tag := tag.rpartition(":")[2]) in ("si", "v"):
            self.text.clear()
        elif tag == "c":
            self.is_shared = attributes.get("t") == "s"

    def end(self, tag: str) -> None:
        if (tag := tag.rpartition(":")[2]) == "si":
            if (length := sum(map(len, self.text))) > _LONG:
                self.lengths[self.strings] = length
            self.strings += 1
        elif tag == "v" and self.is_shared:
            self.total += self.lengths[int("".join(self.text) or 0)]
