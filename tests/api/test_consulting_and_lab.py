import pytest

from beliefcore.bayes.reading import FIGURE_1
from beliefcore.lab import Dependence
from tests.subjects import make_study, run_jobs

ALARM = {
    "name": "Alarm",
    "tops": ["H"],
    "nodes": {
        "a/b": {"ask": "Is it there?", "prior": 0.5},
        "size": {"ask": "How large?", "scale": "number", "prior": 1, "self_merit": 1},
        "H": {"link": "evidence", "prior": 0.5, "from": {"a/b": {"if_true": 0.9, "if_false": 0.1}}},
    },
}
RAIN = """network rain {}
variable rain { type discrete [2] { yes, no }; }
variable wet { type discrete [2] { yes, no }; }
variable cloud { type discrete [2] { yes, no }; }
probability (rain) { table 0.2, 0.8; }
probability (wet | rain) { (yes) 0.9, 0.1; (no) 0.3, 0.7; }
probability (cloud | rain) { (yes) 0.8, 0.2; (no) 0.4, 0.6; }
"""


def test_a_consultation_asks_explains_and_takes_an_answer_back(api):
    base = f"knowledge-bases/{api('POST', 'knowledge-bases', {'document': ALARM}, 201)['id']}"
    state = api("POST", f"{base}/consultations", status=201)
    address = f"consultations/{state['consultation']['id']}"

    assert (state["next"]["name"], state["beliefs"]["H"]) == ("a/b", 0.5)
    assert api.get(f"{address}/why?node=a/b")["influence"] == pytest.approx(0.9 - 0.1)
    api("POST", f"{address}/answers", {"node": "a/b", "answer": 7}, 400)
    answered = api("POST", f"{address}/answers", {"node": "a/b", "answer": "yes"})
    assert (answered["next"], answered["conclusions"][0]["value"]) == (None, pytest.approx(0.9))
    assert api.get(f"{address}/how?node=H")["contributions"][0]["effect"] == pytest.approx(0.4)
    assert b"Is it there?" in api.file(f"{address}/transcript.txt")
    assert api("DELETE", f"{address}/answers?node=a/b")["answers"] == {}
    assert api("PATCH", address, {"cutoff": 5})["next"] is None


def test_nodes_are_listed_questions_first_and_can_be_searched(api):
    base = f"knowledge-bases/{api('POST', 'knowledge-bases', {'document': ALARM})['id']}"
    address = f"consultations/{api('POST', f'{base}/consultations')['consultation']['id']}/nodes"

    assert [(each["name"], each["is_top"]) for each in api.listed(address)][-1] == ("H", True)
    [found] = api.listed(f"{address}?search=LARGE")
    assert (found["name"], found["scale"], found["question"]["text"]) == ("size", "number", "How large?")


def test_visitors_consult_a_shared_link_and_only_theirs_are_cleared(api, client):
    base = f"knowledge-bases/{api('POST', 'knowledge-bases', {'document': ALARM})['id']}"
    client.post(api("PUT", base, {"is_shared": True})["shared_url"])
    api("POST", f"{base}/consultations")
    assert [each["by_visitor"] for each in api.listed(f"{base}/consultations")] == [True, False]

    api("DELETE", f"{base}/consultations/by-visitors")

    assert [each["by_visitor"] for each in api.listed(f"{base}/consultations")] == [False]


def test_a_replaced_link_stays_shut_and_its_successor_opens(api, client):
    base = f"knowledge-bases/{api('POST', 'knowledge-bases', {'document': ALARM})['id']}"
    held = f"consultations/{api('POST', f'{base}/consultations')['consultation']['id']}"
    old = api("PUT", base, {"is_shared": True}) | api("PATCH", held, {"is_shared": True})["consultation"]

    new = api("POST", f"{base}/link") | api("POST", f"{held}/links")

    for link in ("shared_url", "answering_url", "reading_url"):
        assert [client.get(each[link]).status_code for each in (old, new)] == [404, 200]


def test_the_papers_network_can_be_copied(api):
    copy = api("POST", "networks", {"example": "figure-1"}, 201)

    assert api.get(f"networks/{copy['id']}")["bif"] == FIGURE_1.read_text(encoding="utf-8")


def test_power_says_when_its_study_has_changed(api, owner):
    study = make_study(owner, launch=False)
    run = api("POST", "experiments", {"kind": "power", "study": study.pk, "settings": {"trials": 2}})
    protocol = api.get(f"studies/{study.pk}/protocol")["protocol"]

    api("PUT", f"studies/{study.pk}/protocol", {"protocol": protocol | {"gold": "independent"}})

    assert (run["is_outdated"], api.get(f"experiments/{run['id']}")["is_outdated"]) == (False, True)


def test_a_version_is_saved_only_on_top_of_the_one_that_was_seen(api):
    base = f"knowledge-bases/{api('POST', 'knowledge-bases', {'document': ALARM})['id']}"

    api("POST", f"{base}/versions", {"document": ALARM | {"name": "Second"}, "seen": 1})
    assert (
        api("POST", f"{base}/versions", {"document": ALARM | {"name": "Stale"}, "seen": 1}, 409)["code"] == "conflict"
    )
    api.upload(f"{base}/versions", "first.yaml", api.file(f"{base}/versions/1.yaml"), seen=2)

    assert api.get(f"{base}/versions/3")["document"] == ALARM


def test_a_network_answers_by_bayes_rule_and_yields_rules_that_agree(api):
    network = f"networks/{api.upload('networks', 'rain.bif', RAIN.encode())['id']}"
    exact = 0.2 * 0.9 / (0.2 * 0.9 + 0.8 * 0.3)

    found = api("POST", f"{network}/query", {"evidence": {"wet": "yes"}, "nodes": ["rain"]})
    api("POST", f"{network}/rules", {"hypothesis": "rain=yes"}, 202)
    run_jobs()

    assert found == {"posteriors": {"rain": pytest.approx({"yes": exact, "no": 1 - exact})}}
    state = api("POST", f"knowledge-bases/{api.listed(f'{network}/rules')[0]['sb']}/consultations")
    state = api("POST", f"consultations/{state['consultation']['id']}/answers", {"node": "wet", "answer": "yes"})
    assert state["conclusions"][0]["value"] == pytest.approx(exact)
    assert api("POST", f"{network}/studies", {"hypothesis": "rain=yes", "cases": 200}, 201)["state"] == "draft"


def test_an_experiment_gives_what_the_library_gives(api):
    settings = {"trials": 20, "dependence": [0, 1], "seed": 3}

    started = api("POST", "experiments", {"kind": "dependence", "settings": settings}, 202)
    run_jobs()

    done = api.get(f"experiments/{started['id']}")
    assert (started["state"], started["report"], done["state"]) == ("running", None, "done")
    assert done["report"]["rows"] == Dependence.from_data(settings).run().rows
    assert b"<svg" in api.file(f"experiments/{started['id']}/figures/0.svg")


def test_an_experiment_runs_only_on_what_is_stored_and_suits_it(api, study):
    network = {"id": api("POST", "networks", {"bif": RAIN})["id"], "hypothesis": "rain=yes"}
    base = api("POST", "knowledge-bases", {"document": ALARM})["id"]

    for kind, on in {
        "depth": {"network": network},
        "questioning": {"knowledge_base": base},
        "power": {"study": study.pk},
    }.items():
        started = api("POST", "experiments", {"kind": kind, "settings": {"trials": 2}, **on})
        assert api("POST", f"experiments/{started['id']}/cancel")["state"] == "cancelled"
    assert api("POST", "experiments", {"kind": "power"}, 400)["message"] == "The power experiment runs on one study."
    api("POST", "experiments", {"kind": "noise", "study": study.pk}, 400)
    api("POST", "experiments", {"kind": "questioning", "settings": {"knowledge_base": ALARM}}, 400)
