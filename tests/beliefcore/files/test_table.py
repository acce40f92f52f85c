import gzip
import io
import unicodedata
import zipfile
from zipfile import ZipFile

import pytest
import xlsxwriter

from beliefcore.errors import InputError
from beliefcore.files.limits import Limits
from beliefcore.files.table import open_table, read_table
from tests.beliefcore.samples import CREDIT, rows_of, table_of, workbook

CLEAN = CREDIT.read_text().replace("private", "privée").replace("labour", "mañana")
ROWS = rows_of(CLEAN)


def joined(separator, before="", after=""):
    return "".join(f"{before}{separator.join(row)}{after}\n" for row in ROWS)


VARIANTS = {
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "pipes": joined("|"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "sep line": "sep=;\r\n" + joined(";"),
    "title": "Loans, 1992\n\n" + CLEAN,
    "details above": "Exported;2024-01-02\nBy;Ann;Lee\n;;;\n" + joined(";"),
    "group names": "Firm,,,Result\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "empty columns": joined(",,", ",", ","),
    "stray spaces": joined(" ,\xa0", " ", "\t"),
    "quoted": joined('","', '"', '"'),
    "quoted with spaces": joined('" , "', ' "', '" '),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")},
    "xlsx": workbook(ROWS),
    "xlsx with a title": workbook([["Loans"], [], *ROWS], top=2, left=3),
    "xlsx after notes": workbook([], [["Read me"], ["first"]], ROWS),
}


def content(table):
    return [table.names, *map(list, zip(*(column.texts() for column in table.columns), strict=True))]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(variant):
    data = VARIANTS[variant]
    assert content(read_table(data if isinstance(data, bytes) else data.encode(), "cases")) == ROWS


@pytest.mark.parametrize("word", ["Niccolò", "Muñoz", "Bäck", "Þórður", "38°C", "don’t"])
def test_western_text_is_read_rightly_from_one_word_and_the_assumption_is_stated(word):
    table = read_table(f"name,id\r\n{word},1\r\n".encode("cp1252"), "t")
    assert table.column("name").texts() == [word]
    assert f"the characters {' '.join(each for each in word if not each.isascii())}. If" in table.notes[0]


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1251", "частная"),
        ("cp1250", "mały"),
        ("cp932", "製造"),
        ("cp932", "高"),
        ("gbk", "制造"),
        ("mac_roman", "privée"),
        ("mac_roman", "français"),
    ],
)
def test_another_code_page_is_never_read_in_silence(encoding, word):
    try:
        said = read_table(CREDIT.read_text().replace("private", word).encode(encoding), "t").notes[0]
    except InputError as refusal:
        said = str(refusal)
    assert "Windows-1252" in said
    assert "it as CSV UTF-8" in said


def test_a_column_that_the_code_page_hides_is_explained():
    with pytest.raises(InputError, match=r'no column "кредит".* is not Unicode'):
        read_table("кредит,id\nда,1\n".encode("cp1251"), "t").column("кредит")


@pytest.mark.parametrize("data", [CREDIT.read_bytes(), CLEAN.encode(), VARIANTS["utf-16"]], ids=["ascii", "8", "16"])
def test_unicode_needs_no_note(data):
    assert read_table(data, "t").notes == []


def test_rows_keep_their_lines_through_titles_gaps_and_line_breaks():
    table = table_of('sep=,\nTitle\n\na,b\n1,"two\nlines"\n\n3,5" disk\n')
    assert (table.header_line, table.source.lines.tolist()) == (4, [5, 8])
    assert table.column("b").texts() == ["two\nlines", '5" disk']
    assert table.take([1]).source.place(0) == "t.csv, line 8"


def test_rows_keep_their_numbers_in_a_chosen_sheet():
    table = read_table(workbook(ROWS, [["a", "b"], [], [1, True]], top=2), "t.xlsx", sheet="Sheet2")
    assert (content(table), table.sheets) == ([["a", "b"], ["1", "true"]], ("Sheet1", "Sheet2"))
    assert table.notes == ['t.xlsx, sheet "Sheet2": the workbook\'s other sheets were not read.']
    assert table.source.place(0) == 't.xlsx, sheet "Sheet2", row 5'


def test_a_workbooks_numbers_are_not_rounded():
    table = read_table(workbook([["a", "b"], [1 / 3, "1.50"], [1e-12, "007"]]), "t.xlsx")
    assert table.column("a").numbers().tolist() == [1 / 3, 1e-12]
    assert table.column("b").texts() == ["1.50", "007"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",a,b\n0,x,y\n1,x,z\n", ["column 1", "a", "b"]),
        ("a,b,c\nx,,\n,y,\n,,z\n", ["a", "b", "c"]),
        ("Title\nname,2020,2021\nx,1,2\ny,3,4\n", ["name", "2020", "2021"]),
        ("Exported by,Ann\n\na,b\nx,1\nx,2\n", ["a", "b"]),
        ("name,email\n\nAnn,a@x.org\nBo,b@x.org\nCy,c@x.org\n", ["name", "email"]),
        ("a,b\nx,p\n\nrare,odd\nx,p\nx,p\n", ["a", "b"]),
        ("x^2,y\n1,2\n", ["x^2", "y"]),
        ("only one\nx\n", ["only one"]),
    ],
)
def test_an_odd_header_is_still_the_header(text, names):
    assert table_of(text).names == names


def test_columns_are_found_whatever_their_case_and_spacing():
    table = table_of("Subject,CF  External\n1,2\n")
    assert (table.column("cf_external").name, table.find("other")) == ("CF  External", None)
    with pytest.raises(InputError, match=r't.csv, line 1: there is no column "other". It has "Subject", "CF External"'):
        table.column("other")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "t: the file is empty"),
        (b" \n,,\n", "t: the file is empty"),
        (workbook([]), "t: the file is empty"),
        (b"a,b,A\n1,2,3\n", 't, line 1: two columns are named "A"'),
        (b"a,b\nx,1\ny,0,4\nz,2\n", "t, line 3: there are more cells than the header on line 1"),
        (b"a,b\nx,0,5\ny,0,4\n", "line 2: there are more cells than the header on line 1"),
        (b'a,b\n1,2\n"3,4\n5,6\n', "t, line 3: a cell opens with a quotation mark"),
        (CLEAN.encode() + b"a,\0,c,d\n", "t, line 68: there is a NUL character"),
        (gzip.compress(CLEAN.encode()), "t: this is not a table"),
        (CLEAN.encode("utf-16")[:-1], "t: the text is damaged"),
        (workbook(ROWS)[:2000], "t: the workbook is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "t: this is an old .xls file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, "t")


@pytest.mark.parametrize("variant", ["xlsx", "quoted", "utf-16"])
def test_limits_allow_a_table_that_just_fits_and_no_more(variant):
    data = VARIANTS[variant].encode() if variant == "quoted" else VARIANTS[variant]
    assert len(read_table(data, "t", limits=Limits(rows=66, columns=4, cells=268))) == 66
    for unit, limit in ("rows", 65), ("columns", 3), ("cells", 267):
        with pytest.raises(InputError, match=f"limit of {limit} {unit}"):
            read_table(data, "t", limits=Limits(**{unit: limit}))


def test_the_default_limits_are_50_megabytes_and_a_million_rows(tmp_path):
    with pytest.raises(InputError, match="limit of 1,000,000 rows"):
        table_of("a,b\n" + "1,2\n" * 1_000_001)
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        open_table(tmp_path / "big.csv")


def test_a_workbook_that_unpacks_to_something_huge_is_refused():
    file = io.BytesIO(workbook(ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 6 * 2**20)
    with pytest.raises(InputError, match="unpacks to more than the limit of 5 MB"):
        read_table(file.getvalue(), "t.xlsx", limits=Limits(megabytes=1))


def with_far_cell(value):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        sheet.write(29_999, 999, value, book.add_format({"bold": True}))
    return file.getvalue()


def test_a_far_away_value_is_refused_but_far_away_formatting_is_not():
    with pytest.raises(InputError, match="reaches row 30,000 and column 1,000"):
        read_table(with_far_cell("x"), "t.xlsx")
    assert read_table(with_far_cell(None), "t.xlsx").names == ["a", "b"]


def test_a_sheet_is_measured_whatever_its_part_is_called():
    with ZipFile(io.BytesIO(with_far_cell("x"))) as usual, ZipFile(odd := io.BytesIO(), "w") as renamed:
        for name in usual.namelist():
            content = usual.read(name).replace(b"sheet1.xml", b"sheet1.dat")
            renamed.writestr(name.replace("sheet1.xml", "sheet1.dat"), content)
    with pytest.raises(InputError, match="reaches row 30,000"):
        read_table(odd.getvalue(), "t.xlsx")


@pytest.mark.parametrize(
    ("name", "column", "counts"),
    [
        ("titanic.csv", "survived", {"yes": 711, "no": 1490}),
        ("german-credit.csv", "risk", {"good": 700, "bad": 300}),
        ("acute-inflammations.txt", "nephritis", {"yes": 50, "no": 70}),
    ],
)
def test_published_data_sets_have_their_published_totals(shared, name, column, counts):
    outcomes = open_table(shared / "data/cases" / name).column(column).categories()
    assert dict(zip(outcomes.levels, outcomes.counts, strict=True)) == counts


def test_published_temperatures_have_decimal_commas(shared):
    temperatures = open_table(shared / "data/cases/acute-inflammations.txt").column("temperature").numbers()
    assert (temperatures.min(), temperatures.max()) == (35.5, 41.5)
