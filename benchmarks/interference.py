"""How long subjects wait while a researcher's big work runs, beside the same subjects with nothing else going on.

Run from a checkout: python -m benchmarks.interference [--sqlite]
"""

import argparse
import asyncio
import multiprocessing
import time
from collections.abc import Callable
from functools import partial

from benchmarks import big_work
from benchmarks.crowd import Crowd
from benchmarks.served import served

SEATS, PAUSE = 10, 0.1
ROUNDS, LEAST_SECONDS, QUIET_SECONDS = 2, 12, 6


async def during(crowd: Crowd, work: Callable[[], None], seconds: float = LEAST_SECONDS) -> float:
    """Short work is repeated, so that there are enough steps for a p99. Return the seconds that it took each time."""
    forking = multiprocessing.get_context("fork")
    each = forking.Value("d")

    def keep_working() -> None:
        start, times = time.monotonic(), 0
        while time.monotonic() - start < seconds:
            work()
            times += 1
        each.value = (time.monotonic() - start) / times

    # The researcher's browser is a process apart, or its work would be counted in the subjects' waits.
    researcher = forking.Process(target=keep_working)
    researcher.start()
    await crowd.keep_coming(SEATS, PAUSE, until=asyncio.ensure_future(asyncio.to_thread(researcher.join)))
    assert researcher.exitcode == 0
    return float(each.value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", action="store_true")
    with served(sqlite=parser.parse_args().sqlite) as site:
        study = site.new_study()
        cases, answers = big_work.case_table(1_000_000), big_work.answer_table(site, study, 10_000)
        big_work.upload_answers(site, study, answers)
        site.wait_until(f"{study}results/people/", "Table and downloads")
        big_work.export_archive(site, study)
        archive = site.get(f"{study}results/people/download/archive/").content
        works: dict[str, Callable[[], None]] = {
            "enrolling 10,000": lambda: big_work.enrol(site, site.new_study(), 10_000),
            "importing 1,000,000 cases": lambda: big_work.import_cases(site, cases),
            "a lab job of 300,000 trials": lambda: big_work.run_experiment(site, 100_000),
            "answers.csv of 10,000": lambda: big_work.download_answers(site, study),
            "an archive of 10,000": lambda: big_work.export_archive(site, study),
            "uploading 10,000 subjects": lambda: big_work.upload_answers(site, site.new_study(), answers),
            "loading their archive": lambda: big_work.load_archive(site, archive),
        }
        crowds, idle = {name: Crowd(site.join_url) for name in ("nothing", *works)}, partial(time.sleep, 1)
        seconds = dict.fromkeys(crowds, 0.0)
        asyncio.run(during(Crowd(site.join_url), idle))
        # The quiet spells lie between the busy ones, since the machine's speed drifts.
        for name, work in [*works.items()] * ROUNDS:
            site.wait_for_jobs()
            asyncio.run(during(crowds["nothing"], idle, QUIET_SECONDS))
            seconds[name] += asyncio.run(during(crowds[name], work)) / ROUNDS
        for name, crowd in crowds.items():
            ratio = crowd.milliseconds(99) / crowds["nothing"].milliseconds(99)
            print(f"{name:28}{seconds[name]:5.1f} s, {crowd}: {ratio:4.1f}×")


if __name__ == "__main__":
    main()
