"""Time the API's main operations over HTTP, on small and large data, with the pages beside it where they do the same.

Run from a checkout: python -m benchmarks.api [--sqlite] [--subjects 1000 10000]
Each figure is the median of one client's requests, one at a time, to a server with no job left to do.
"""

import argparse
import math
import re
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import requests

from beliefcore.networks import to_json
from beliefcore.networks.generating import layered_network
from benchmarks.questions import QUESTIONS, TURNS, milliseconds
from benchmarks.served import PASSWORD, Site, served
from tests.api.answering import values_for

REPEATS, SUBJECTS_WHO_ANSWER = 9, 10


class Program:
    def __init__(self, url: str, key: str) -> None:
        self.url, self.session = url, requests.Session()
        self.session.headers["Authorization"] = f"Bearer {key}"

    def send(self, method: str, address: str, **body: Any) -> requests.Response:
        response = self.session.request(method, f"{self.url}/api/v1/{address}", **body)
        assert response.ok, response.text
        return response

    def __call__(self, method: str, address: str, body: object = None) -> Any:
        response = self.send(method, address, json=body)
        return response.json() if response.content else None

    def time(self, address: str) -> float:
        self.send("GET", address)
        return milliseconds(partial(self.send, "GET", address), REPEATS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", action="store_true")
    parser.add_argument("--subjects", type=int, nargs=2, default=[1000, 10_000])
    options = parser.parse_args()
    with served(sqlite=options.sqlite) as site:
        made = site.session.post(
            f"{site.url}/account/tokens/",
            {"name": "API", "current_password": PASSWORD, "csrfmiddlewaretoken": site.session.cookies["csrftoken"]},
        )
        api = Program(site.url, re.findall(r"belieflab_[0-9a-f]{64}", made.text)[0])
        site.wait_for_jobs()
        first, _ = timed(partial(api.send, "GET", "openapi.json"))
        print(f"The schema: {first:.0f} ms when a process first makes it, then {api.time('openapi.json'):.1f} ms")
        compare([f"{count:,} subjects" for count in options.subjects], [reads(api, site, n) for n in options.subjects])
        compare(["1,000 nodes", "10,000 nodes"], [consultations(api, site, count) for count in QUESTIONS[-2:]])
        compare(["pages", "API"], steps(api, site))


def compare(titles: list[str], columns: list[dict[str, float]]) -> None:
    print(f"\n| Work | {' | '.join(titles)} | Ratio |\n|---|---|---|---|")
    for name in columns[0]:
        first, second = (column[name] for column in columns)
        print(f"| {name} | {first:.1f} ms | {second:.1f} ms | {second / first:.1f} |", flush=True)


def timed(send: Callable[[], requests.Response]) -> tuple[float, requests.Response]:
    start = time.perf_counter()
    response = send()
    response.raise_for_status()
    return 1000 * (time.perf_counter() - start), response


def launched(api: Program) -> str:
    study = f"studies/{api('POST', 'studies', {'start': 'credit-rating'})['id']}"
    api("POST", f"{study}/launch")
    return study


def reads(api: Program, site: Site, count: int) -> dict[str, float]:
    study = launched(api)
    cohort = f"{study}/cohorts/simulated"
    api("POST", f"{study}/simulated-subjects", {"count": count})
    api("POST", f"{study}/roster/uploads", {"count": count})
    site.wait_for_jobs()
    assert api("GET", cohort)["scored"] == api("GET", f"{study}/roster")["count"] == count
    addresses = {"one subject": f"{cohort}/subjects/1", "findings": cohort, "analyses": f"{cohort}/analyses"}
    for name, address in {"subjects with scores": f"{cohort}/subjects", "roster": f"{study}/roster"}.items():
        for size in (100, 1000):
            for which, page in {"first": 1, "last": math.ceil(count / size)}.items():
                addresses[f"{name}, {which} page of {size:,}"] = f"{address}?page_size={size}&page={page}"
    return {name: api.time(address) for name, address in addresses.items()}


def consultations(api: Program, site: Site, questions: int) -> dict[str, float]:
    document = to_json(layered_network(questions, rng=np.random.default_rng(0)))
    base = api.send("POST", "knowledge-bases", files={"file": ("base.json", document)}).json()["id"]
    state, times = api("POST", f"knowledge-bases/{base}/consultations"), []
    address = f"consultations/{state['consultation']['id']}"
    state = api("PATCH", address, {"cutoff": 0})
    page = state["consultation"]["answering_url"].removeprefix(site.url)
    while state["next"] and len(times) < TURNS:
        answer = {"node": state["next"]["name"], "answer": 0.3}
        taken, response = timed(partial(api.send, "POST", f"{address}/answers", json=answer))
        state = response.json()
        times.append(taken)
    return {
        "answer, and get the next question": median(times),
        "read the next question": api.time(address),
        "the same on its page": milliseconds(partial(site.get, page), REPEATS),
        "how a belief arose": api.time(f"{address}/how?node={state['conclusions'][0]['name']}"),
    }


def steps(api: Program, site: Site) -> list[dict[str, float]]:
    """Twins take the same steps turn about, one by its pages. Neither takes the last, which would start a job."""
    study, by_page, by_api = launched(api), dict[str, list[float]](), dict[str, list[float]]()
    browser = requests.Session()
    for _ in range(SUBJECTS_WHO_ANSWER):
        keys = [api("POST", f"{study}/automated-subjects")["key"] for _ in range(2)]
        program = Program(site.url, keys[0])
        step = program("GET", "step")
        while step["step"] + 1 < step["steps"]:
            number, values, name = step["step"], values_for(step), f"answer a {step['kind']} step"
            taken, _ = timed(partial(browser.post, f"{site.url}/s/{keys[1]}/", values | {"step": number}))
            by_page.setdefault(name, []).append(taken)
            taken, response = timed(partial(program.send, "POST", "step", json={"step": number, "values": values}))
            by_api.setdefault(name, []).append(taken)
            step = response.json()
    return [{name: median(times) for name, times in each.items()} for each in (by_page, by_api)]


if __name__ == "__main__":
    main()
