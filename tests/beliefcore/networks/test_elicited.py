from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beliefcore.cases import CaseBase
from beliefcore.errors import InputError
from beliefcore.networks import Consultation, UndefinedError, read, to_json
from beliefcore.networks.elicited import Texts, from_beliefs
from beliefcore.ranks import average_ranks
from beliefcore.scoring import Answers, score
from tests.beliefcore.networks.building import ask_all
from tests.beliefcore.tables import schema_of

# Few distinct marks make ties and ends common.
MARKS = st.sampled_from([0, 25, 40, 50, 60, 75, 100]) | st.integers(0, 100)


@st.composite
def subjects(draw):
    schema = schema_of(*draw(st.lists(st.integers(2, 4), min_size=1, max_size=3)))
    language = draw(st.sampled_from(["sb", "cf"]))
    marks = np.array([[draw(MARKS), draw(MARKS)] for _ in range(schema.level_count)], dtype=float)
    if language == "cf":
        return schema, language, (marks[:, :1] - 50) / 50
    for span in schema.spans:
        if span.stop - span.start == 2:
            marks[span.start + 1] = np.nan
    return schema, language, marks / 100


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(subjects(), st.sampled_from([0.05, 0.5, 0.7]))
def test_fully_answered_it_ranks_the_profiles_as_the_study_did(subject, prior):
    schema, language, beliefs = subject
    profiles = np.array(list(product(*(range(len(attribute.levels)) for attribute in schema.attributes))))
    case_base = CaseBase(schema, profiles, np.ones((len(profiles), 2), dtype=np.int64))
    scores = score(case_base, Answers(profiles, np.ones((1, len(profiles))), {language: beliefs[None]}))
    _, graph = read(to_json(from_beliefs(schema, Texts(), language, beliefs, prior)), "subject.json")
    cases = [{a.name: a.levels[level] for a, level in zip(schema.attributes, row, strict=True)} for row in profiles]
    if scores.contradictory[language][0]:
        with pytest.raises(UndefinedError):
            [Consultation(graph, case) for case in cases]
        return
    hows = [Consultation(graph, case).how("outcome") for case in cases]
    expected = scores.rankings[language][0].tolist()
    assert average_ranks(-np.array([how.weight for how in hows])).tolist() == expected
    assert average_ranks(-np.array([how.value for how in hows]), tolerance=1e-14).tolist() == expected


@pytest.mark.parametrize(
    ("language", "beliefs"),
    [("cf", [[0.1], [-0.1], [0.8], [-0.6]]), ("sb", [[0.55, 0.45], [np.nan] * 2, [0.9, 0.2], [np.nan] * 2])],
)
def test_it_asks_about_the_telling_attribute_first_in_the_studys_words(language, beliefs):
    texts = Texts("Panel", questions={"a1": "Who owns it?"}, levels={"a1": {"0": "Private"}})
    _, graph = read(to_json(from_beliefs(schema_of(2, 2), texts, language, np.array(beliefs))), "panel.json")
    question = Consultation(graph).next_question()
    assert (question.text, question.choices) == ("Who owns it?", {"0": "Private", "1": "1"})
    assert ask_all(Consultation(graph), {"a0": "0", "a1": "1"}) == ["a1", "a0"]


def test_a_subject_with_no_beliefs_is_refused():
    with pytest.raises(InputError, match="no cf beliefs"):
        from_beliefs(schema_of(2), Texts(), "cf", np.full((2, 1), np.nan))
