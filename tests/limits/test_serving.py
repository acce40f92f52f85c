import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.limits.capped import cap
from tests.limits.served import CASES
from tests.servers import BELIEFLAB, environment, serving

pytestmark = [
    pytest.mark.database_independent,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on a process's data"),
]
PREPARE = "import sys; sys.path.append('.'); from tests.limits.served import prepare; prepare()"


def family(pid):
    children = (child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split())
    return {pid}.union(*(family(int(child)) for child in children))


def session(token):
    made = requests.Session()
    made.headers["Authorization"] = f"Bearer {token}"
    return made


@pytest.fixture(scope="module")
def site(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("capped")
    with serving(folder, "--no-jobs") as site:
        printed = subprocess.check_output(
            [BELIEFLAB, "shell", "--no-imports", "--command", PREPARE],
            env=environment(BELIEFLAB_DATA=str(folder)),
            cwd=pytestconfig.rootpath,
            text=True,
        )
        site.study, subject, *tokens = printed.split()
        site.hand_in_url = f"{site.url}/s/{subject}/"
        site.api, site.hasty = map(session, tokens)
        assert requests.get(site.hand_in_url).ok
        site.processes = family(site.server.process.pid)
        assert len(site.processes) > 1
        for pid in site.processes:
            cap(pid)
        yield site


@pytest.mark.parametrize("name", CASES)
def test_a_server_under_a_memory_cap_refuses_what_is_past_a_limit_and_carries_on(site, name):
    case = CASES[name]

    reply = case.door(site, case.make())

    print(f"{reply.elapsed.total_seconds():.2f} s for {name}")
    assert re.match(case.says, f"{reply.status_code} {reply.text}", re.DOTALL)
    assert 'name="rules"' in requests.get(site.hand_in_url).text
    assert family(site.server.process.pid) == site.processes
