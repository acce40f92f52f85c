"""With -rP, pytest shows the CPU time that each refusal took."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from tests.limits.capped import call
from tests.limits.catalogue import FORKED

pytestmark = [
    pytest.mark.database_independent,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on a process's data"),
]
# Named and not imported, since loading it makes a database.
WARM = "tests.limits.warm"


@pytest.mark.parametrize("name", FORKED)
def test_what_is_past_a_limit_is_refused_under_a_memory_cap(name, monkeypatch):
    # What each thread sets aside counts towards the cap.
    monkeypatch.setenv("POLARS_MAX_THREADS", "2")
    context = get_context("forkserver")
    context.set_forkserver_preload([WARM])

    with ProcessPoolExecutor(1, context) as child:
        said, seconds = child.submit(call, WARM, "attempt", name).result()

    print(f"{seconds:.2f} s of CPU for {name}: {said[:200]}")
    assert FORKED[name].says in said
