"""Tables of cases, as uploaded, and the files of `belieflab score`."""

import io
import zipfile
from functools import partial
from itertools import islice, product

import xlsxwriter
from django.conf import settings
from django.test import Client

from studies import case_building
from studies.models import CaseSource
from studies.recipes import Import
from tests.beliefcore.samples import CREDIT
from tests.limits.capped import MB, Case, command
from tests.limits.making import owner, upload, zipped
from tests.subjects import make_study, run_jobs, text_of

STRINGS = "xl/sharedStrings.xml"


def workbook(row=1, column=1, changes=None, claims=None):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        sheet.write(row, column, 1)
    with zipfile.ZipFile(file) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()} | (changes or {}), claims)


def repeating(rows):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["a", *["long " * 6000] * rows])
    return file.getvalue()


def profiles(count):
    """Eight attributes of eight levels, and an outcome."""
    rows = enumerate(product("stuvwxyz", repeat=6))
    lines = [",".join([*levels, levels[-1], levels[-2], "yn"[row % 2]]) + "\n" for row, levels in rows]
    return ("a,b,c,d,e,f,g,h,end\n" + "".join(islice(lines * 4, count))).encode()


def table(data, recipe=None):
    study = make_study(owner(), launch=False)
    case_building.upload_table(study, upload(data))
    run_jobs()
    if recipe:
        case_building.request_cases(study, recipe)
        run_jobs()
    return CaseSource.objects.get().error


def imported(data):
    levels = {level: level for level in "stuvwxyz"}
    attributes = [{"column": name, "name": name, "levels": levels} for name in "abcdefgh"]
    outcome = {"column": "end", "name": "end", "levels": {"y": "y", "n": "n"}}
    return table(data, Import(attributes=attributes, outcome=outcome, h="y"))


def columns_page(data):
    table(data)
    (client := Client()).force_login(owner())
    return text_of(client.get(f"/studies/{CaseSource.objects.get().study_id}/design/cases/import/"))


def saved(data, name="answers.csv"):
    """Bytes, or a number of megabytes of a sparse file."""
    with (path := settings.DATA_FOLDER / name).open("wb") as file:
        file.truncate(data * MB) if isinstance(data, int) else file.write(data)
    return path


def scoring(make):
    return lambda: ["score", CREDIT, saved(make()), "--outcome", "loan=repaid"]


def long_answers():
    """More bytes than the cap, in rows as R writes them."""
    with (path := saved(b"")).open("wb") as file:
        file.writelines([b'"subject-000001","forward","private","long","high","repaid",0.125\n' * 100_000] * 101)
    return ["score", CREDIT, path, "--outcome", "loan=repaid"]


def each_ranks_another(count):
    cases = saved(b"a,b,end\n" + b"".join(b"l%d,x,%d\n" % (n, n % 2) for n in range(count)), "cases.csv")
    answers = saved(b"subject,task,a,b,value\n" + b"".join(b"s%d,rank,l%d,x,1\n" % (n, n) for n in range(count)))
    return ["score", cases, answers, "--outcome", "end=1"]


def wide(rows):
    return b"a," * 1999 + b"a\n" + b"1\n" * rows


CASES_ROW = "files: | CASES | 50 MB | 250 MB | 1,000,000 | 2,000 | 25,000,000 |"
ANSWERS_ROW = "files: | ANSWERS and SCORES | 1,000 MB | 5,000 MB | 10,000,000 | 2,000 | 200,000,000 |"
DEFAULT, RESULT = "files.limits.DEFAULT_LIMITS", "files.limits.RESULT_LIMITS"
CASES = {
    "table size": Case(
        table, lambda: b"1,2\n" * 13 * MB, "limit of 50 MB", "studies: cases | 50 MB", f"{DEFAULT}.megabytes"
    ),
    "table rows": Case(
        table, lambda: b"1,2\n" * 12 * MB, "limit of 1,000,000 rows", "studies: 1,000,000 rows", f"{DEFAULT}.rows"
    ),
    "quoted rows": Case(table, lambda: b'"1",2\n' * 8 * MB, "limit of 1,000,000 rows"),
    "table columns": Case(table, lambda: b"a," * 24 * MB, "limit of 2,000 columns", CASES_ROW, f"{DEFAULT}.columns"),
    "quoted columns": Case(table, lambda: b'"a",' + b"ab," * 16 * MB, "limit of 2,000 columns"),
    "table cells": Case(
        table,
        lambda: (b"1," * 30 + b"1\n") * 10 + (b"," * 30 + b"\n") * 999_000,
        "25,000,000 cells",
        CASES_ROW,
        f"{DEFAULT}.cells",
    ),
    "one wide row": Case(table, partial(wide, 900_000), "25,000,000 cells"),
    "one long cell": Case(
        table,
        lambda: b'a,b\n1,"' + b"x" * 49 * MB + b'"\n',
        "limit of 131,072 characters",
        "files: 131,072 characters",
        "files.delimited.LONGEST_CELL",
    ),
    "one long bare cell": Case(table, lambda: b"a,b\n1," + b"x" * 49 * MB, "limit of 131,072 characters"),
    "one text in many cells": Case(table, partial(repeating, 10_000), "limit of 250 MB"),
    "workbook unpacked": Case(
        table, lambda: workbook(changes={STRINGS: 260}), "limit of 250 MB", "studies: unpack to 250 MB"
    ),
    "stray cell": Case(table, lambda: workbook(999_999, 1_999), "25,000,000 cells"),
    "distinct profiles": Case(
        imported,
        partial(profiles, 1_000_000),
        "the limit is 100,000",
        "studies: 100,000 distinct profiles",
        "studies.case_set.MOST_DISTINCT_PROFILES",
    ),
    "values to map": Case(
        columns_page,
        lambda: b"id,b\n" + b"".join(b"p%d,x\n" % n for n in range(100_000)),
        "more than 60 different values",
        "studies: 60 different values",
        "studies.recipes.MOST_VALUES_TO_MAP",
    ),
    "answers size": Case(command, scoring(lambda: 1001), "limit of 1,000 MB", ANSWERS_ROW, f"{RESULT}.megabytes"),
    "scores size": Case(command, lambda: ["compare", saved(1001)], "limit of 1,000 MB"),
    "answers unpacked": Case(command, scoring(lambda: workbook(claims={STRINGS: 5001})), "limit of 5,000 MB"),
    "answers rows": Case(
        command, scoring(lambda: b"1,2\n" * 12 * MB), "limit of 10,000,000 rows", ANSWERS_ROW, f"{RESULT}.rows"
    ),
    "answers rows in a large file": Case(command, long_answers, "limit of 10,000,000 rows"),
    "answers columns": Case(command, scoring(lambda: b"a," * MB), "limit of 2,000 columns"),
    "answers cells": Case(
        command, scoring(partial(wide, 9_000_000)), "limit of 200,000,000 cells", ANSWERS_ROW, f"{RESULT}.cells"
    ),
    "subjects by questions": Case(
        command,
        partial(each_ranks_another, 10_001),
        "limit of 100,000,000 answers",
        "files: up to 100,000,000",
        "files.answers.MOST_SLOTS",
    ),
    "resamples": Case(
        command,
        lambda: ["compare", CREDIT, "--resamples", 10**9],
        "100 to 20,000",
        "files: At most 20,000 resamples",
        "analysis.effects.MOST_RESAMPLES",
    ),
    "generated cases": Case(
        command,
        lambda: ["design", "--cases", 10**9],
        "1 to 1,000,000 cases",
        "case-bases: and 1,000,000 cases",
        "design.bounds.MAX_CASES",
    ),
    "generated profiles": Case(
        command,
        lambda: ["design", "--attributes", 8, "--levels", 8],
        "at most 256",
        "case-bases: At most 256 profiles",
        "design.generate.MAX_PROFILES",
    ),
}
