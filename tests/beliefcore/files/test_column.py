import numpy as np
import pytest

from beliefcore.files.column import MISSING, UNKNOWN
from beliefcore.files.problems import BadRowsError
from tests.beliefcore.samples import table_of


def column_of(*cells, separator="\t"):
    rows = [("id", "x"), *enumerate(cells)]
    return table_of("".join(f"{number}{separator}{cell}\n" for number, cell in rows)).column("x")


def test_values_are_counted_without_gaps_and_other_spellings():
    column = column_of("x", " X", "", "y")
    assert (column.has_more_values_than(1), column.has_more_values_than(2)) == (True, False)


def test_spellings_merge_under_the_commonest():
    categories = column_of("NEW YORK", "Paris", "New York", " New York", "new  york").categories()
    assert (categories.levels, categories.codes.tolist()) == (("New York", "Paris"), [0, 1, 0, 0, 0])


def test_a_number_is_one_level_however_it_is_written():
    assert column_of("2", "2.0", "1,5", "1.5", "02").categories().codes.tolist() == [0, 0, 1, 1, 2]


def test_gaps_are_counted_apart_and_none_is_a_level():
    categories = column_of("None", "", "NA", "mild", "?", "NA").categories()
    assert (categories.levels, categories.counts.tolist()) == (("None", "mild"), [1, 1])
    assert categories.missing == {"": 1, "NA": 2, "?": 1}


def test_na_is_a_level_on_request():
    column = column_of("EU", "NA", "n/a", "Asia")
    assert column.categories(keep=["na"]).levels == ("EU", "NA", "Asia")
    assert column.match(["NA", "eu"]).tolist() == [1, 0, MISSING, UNKNOWN]


def test_given_levels_that_differ_only_in_case_stay_apart():
    assert column_of("aa", "Aa", "AA").match(["AA", "Aa", "aa"]).tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,5", "−1,25", "３"], [0.5, -1.25, 3]),
        ([".5", "+2.", "1E-3", "2,5e1", "Inf"], [0.5, 2, 0.001, 25, np.inf]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "2"], [1.234, 2]),
        (["", "NA", "n/a", "NaN", "None", "#N/A", "1"], [*[np.nan] * 6, 1]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    np.testing.assert_array_equal(column_of(*cells).numbers(), numbers)


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["2", "1,234"], "\t"), (["0.5", "1,234"], "\t"), (["0,5", "1.234"], "\t"), (["800", "1.234"], ";")],
)
def test_a_number_that_may_be_thousands_is_refused(cells, separator):
    with pytest.raises(BadRowsError, match=r't.csv, line 3: "1.234" in column "x" could be a decimal or thousands'):
        column_of(*cells, separator=separator).numbers()


def test_the_message_shows_a_few_bad_cells_and_the_error_holds_all():
    with pytest.raises(BadRowsError) as caught:
        column_of("1", "70%", "(1)", "1-", "1 2", "ca. 3", "#DIV/0!", "1.2.3").numbers()
    lines = str(caught.value).splitlines()
    assert lines[:2] == ["t.csv: 7 lines cannot be used.", '  line 3: "70%" in column "x" is not a number.']
    assert lines[6:] == ["  and 2 more."]
    assert [problem.line for problem in caught.value.problems] == [3, 4, 5, 6, 7, 8, 9]
