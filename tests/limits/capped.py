"""What a case is, and how a process is held to the memory cap."""

import resource
import sys
import time
from importlib import import_module
from pathlib import Path

from beliefcore.errors import InputError
from belieflab import cli

MB, ROOM_MB = 2**20, 500


class Case:
    """`door(make())` goes past a limit, and is refused in words that include `says`.

    A door raises its refusal, or returns the one that a page shows. `stated` is "page: the words that state the
    limit there", and `constants` are its names in the source, as "folder.module.NAME".
    """

    def __init__(self, door, make, says, stated="", *constants):
        self.door, self.make, self.says, self.stated, self.constants = door, make, says, stated, constants


def cap(pid):
    """The cap is on top of what the loaded product and the input already take."""
    taken = int(Path(f"/proc/{pid}/statm").read_text().split()[5]) * resource.getpagesize()
    resource.prlimit(pid, resource.RLIMIT_DATA, (taken + ROOM_MB * MB,) * 2)


def refusal_of(door, given):
    """What it said, and the seconds of CPU that it took."""
    start = time.process_time()
    try:
        said = door(given) or "It was taken."
    except (InputError, SystemExit) as refusal:
        said = str(refusal)
    except MemoryError:
        said = "It ran out of memory."
    return said, time.process_time() - start


def command(arguments):
    sys.argv = ["belieflab", *map(str, arguments)]
    cli.main()


def call(module, function, *arguments):
    return getattr(import_module(module), function)(*arguments)
