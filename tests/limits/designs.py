"""Study files, and the protocols in them."""

import json

from studies.builtin import credit_rating
from studies.study_file import read_study_file
from tests.limits.capped import MB, Case


def protocol(**changes):
    return credit_rating()[0].model_dump(mode="json") | changes


def changed(**changes):
    return lambda: json.dumps({"format": "belieflab-study", "version": 1, "protocol": protocol(**changes)}).encode()


def variable(name, levels=2):
    return {
        "name": name,
        "label": name,
        "levels": [dict.fromkeys(["name", "label", "phrase"], str(n)) for n in range(levels)],
    }


def study(data):
    read_study_file(data, "study.json")


def long(field):
    return lambda: changed(**{field: "x" * 40 * MB})()


def ranking_many():
    cases = credit_rating()[1].model_dump(mode="json")
    cases["shown"]["profiles"] = [[0, 0, 0]] * MANY
    return json.dumps(json.loads(changed()()) | {"cases": cases}).encode()


MANY = 100_000
QUESTION = {"name": "age", "prompt": "Age"}
PROTOCOL = "studies.protocol"
CASES = {
    "study file size": Case(study, lambda: b" " * 51 * MB, "limit of 50 MB", "promises: study file | 50 MB"),
    "study file nesting": Case(study, lambda: b"[" * 49 * MB, "study.json is not a study file"),
    "study file values": Case(
        study,
        lambda: b'{"cases": {"tally": [' + b"[]," * 16 * MB + b"[]]}}",
        "limit of 1,200,000 values",
        "promises: 1,200,000 values",
        "studies.study_file._MOST_VALUES",
    ),
    "a fault in every profile": Case(
        study, lambda: b'{"cases": {"tally": [[' + b'"",' * 10**6 + b"0]]}}", "study.json: "
    ),
    "attributes": Case(
        study,
        changed(attributes=[variable("a")] * MANY),
        "at most 8 items",
        "studies: of each | 2 to 8",
        f"{PROTOCOL}.MOST_ATTRIBUTES",
    ),
    "levels": Case(
        study,
        lambda: changed(attributes=[variable("a", MANY)] * 2)(),
        "at most 8 items",
        "README: 2 to 8 attributes of 2 to 8 levels",
        f"{PROTOCOL}.MOST_LEVELS",
    ),
    "waves": Case(
        study,
        changed(waves=[{"size": 1}] * MANY),
        "at most 12 items",
        "studies: in all | 12,",
        f"{PROTOCOL}.MOST_WAVES",
    ),
    "training cases": Case(
        study, changed(waves=[{"size": 2000}] * 12), "2,000", "studies: and 2,000", f"{PROTOCOL}.MOST_TRAINING_CASES"
    ),
    "days to wait": Case(study, changed(questions_open={"after_days": 10**9}), "or equal to 365", "studies: 365 days"),
    "background questions": Case(
        study,
        changed(background=[QUESTION] * MANY),
        "at most 20 items",
        "studies: questions | 20,",
        f"{PROTOCOL}.MOST_BACKGROUND_QUESTIONS",
    ),
    "choices": Case(
        study, changed(background=[QUESTION | {"choices": ["a"] * MANY}]), "at most 30 items", "studies: 30 choices"
    ),
    "a name": Case(study, long("noun"), "at most 80 characters", "promises: 80 characters for a name"),
    "a line": Case(study, long("title"), "at most 300 characters", "promises: 300 for a line"),
    "a paragraph": Case(
        study,
        lambda: changed(wording={"next": "x" * 40 * MB})(),
        "at most 2000 characters",
        "promises: 2,000 for a paragraph",
    ),
    "a page": Case(study, long("story"), "at most 30000 characters", "promises: 30,000 for a page"),
    "profiles to rank": Case(
        study, ranking_many, "at most 16 items", "studies: 3 to 16 that subjects rank", "design.profiles.MOST_RANKED"
    ),
}
