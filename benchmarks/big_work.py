"""What a researcher can set going that takes long. Each function returns when the pages say that it is done."""

import csv
import io
import random

from benchmarks.served import Site
from tests import servers


def case_table(rows: int) -> bytes:
    dice = random.Random(rows)
    cases = (
        f"{dice.choice('abcd')},{dice.randint(18, 90)},{dice.choice('xy')},{dice.choice(['yes', 'no'])}"
        for _ in range(rows)
    )
    return "\n".join(["kind,age,side,won", *cases]).encode()


def answer_table(site: Site, study: str, subjects: int) -> bytes:
    header, *items = csv.reader(io.StringIO(site.get(f"{study}paper/template/?format=csv&subjects=1").text))
    dice, writer = random.Random(subjects), csv.writer(table := io.StringIO())
    writer.writerow(header)
    for number in range(subjects):
        writer.writerows(
            [number, *item[1:-1], dice.randint(1, 8) if item[1] == "rank" else round(dice.random(), 2)]
            for item in items
        )
    return table.getvalue().encode()


def import_cases(site: Site, table: bytes) -> None:
    page = site.post("/studies/new/", {"start": "table"}, table)
    site.wait_until(page, "Choose the columns")
    levels = {f"level_0_{place}": level for place, level in enumerate("abcd")} | {"level_2_0": "x", "level_2_1": "y"}
    levels |= {"level_3_0": "no", "level_3_1": "yes", "h": 1, "cut_1": "40 65"}
    names = {f"name_{number}": name for number, name in enumerate(["kind", "age", "side", "won"])}
    page = site.post(f"{page}?outcome=3&attributes=0&attributes=1&attributes=2", levels | names)
    site.wait_until(page, "imported cases")


def enrol(site: Site, study: str, people: int) -> None:
    table = "\n".join(["name,email", *(f"Person {number},person{number}@example.org" for number in range(people))])
    site.post(f"{study}roster/add/", {}, table.encode())
    site.wait_until(f"{study}roster/", f"Added {people:,}")


def upload_answers(site: Site, study: str, table: bytes) -> None:
    site.wait_until(site.post(f"{study}paper/", {}, table), "Take it back")


def download_answers(site: Site, study: str) -> None:
    site.get(f"{study}results/people/answers.csv")


def export_archive(site: Site, study: str) -> None:
    site.wait_until(site.post(f"{study}results/people/download/", {"format": "archive"}), "download/archive/")


def load_archive(site: Site, archive: bytes) -> None:
    page = site.post("/studies/archives/", {}, archive)
    servers.wait_for(lambda: "/results/" in site.get(page).url, seconds=600, pause=site.pause)


def run_experiment(site: Site, trials: int) -> None:
    settings = {
        "dependence": "0 0.5 1",
        "noise": "0.1",
        "cf_mapping": "mycin",
        "attributes": 3,
        "trials": trials,
        "seed": 1,
    }
    site.wait_until(site.post("/lab/new/dependence/", settings), "table.csv")
