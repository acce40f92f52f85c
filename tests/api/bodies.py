"""A body that is taken, for each operation that chance alone seldom satisfies."""

from studies.study_file import study_file_of
from tests.accounts.people import PASSWORD
from tests.api.test_consulting_and_lab import ALARM, RAIN


def sound_bodies(world):
    """By the operation's id."""
    saved = study_file_of(world.draft).model_dump(mode="json")
    hypothesis, *findings = list(world.network.net.nodes.values())[:3]
    posed = {"hypothesis": f"{hypothesis.name}={hypothesis.states[0]}", "findings": [each.name for each in findings]}
    column = {"column": "labour", "name": "labour", "levels": {"unionized": "yes"}, "thresholds": []}
    hand_in, proof = {"step": 1, "values": {"rules": "If", "justification": "As"}}, {"current_password": PASSWORD}
    return {
        "make_a_draft_study": {"document": saved},
        "replace_the_protocol": {"protocol": saved["protocol"]},
        "generate_or_import_cases": {"from_table": {"attributes": [column] * 2, "outcome": column, "h": "yes"}},
        "choose_the_profiles_to_rank": {"profiles": saved["cases"]["shown"]["profiles"][:4]},
        "change_who_may_join": {"cap": 5, "recruiter": "sona", "ways_back": [""], "link_is_open": True},
        "code_a_subject_s_reasoning": {"reasoning_style": "forward"},
        "answer_a_step": hand_in | {"version": 1, "milliseconds": 900},
        "try_an_answer_in_a_preview": hand_in,
        "withdraw_from_the_study": {"erase": "yes"},
        "accept_an_invitation": {"url": world.open_invitation.url},
        "change_your_email_address": proof | {"email": "me@example.org"},
        "change_your_password": proof | {"new_password": "another long phrase"},
        "make_a_token": proof | {"name": "R"},
        "get_a_key_for_an_authenticator_app": proof,
        "make_a_knowledge_base": {"document": ALARM},
        "make_a_knowledge_base_from_beliefs": {"language": "sb", "subject": 1},
        "save_a_new_version": {"document": ALARM, "seen": 1, "note": "Second"},
        "change_a_consultation_s_settings": {"strategy": "casnet", "cutoff": 0, "k": 2, "cost_cap": 5, "user_kind": ""},
        "answer_a_question": {"node": "sign", "answer": 0.5},
        "add_a_network_in_bif": {"bif": RAIN},
        "replace_a_network": {"bif": RAIN, "seen": 1, "title": "Rain"},
        "ask_a_network_exactly": {"evidence": {findings[0].name: findings[0].states[0]}, "nodes": [hypothesis.name]},
        "derive_rules_from_a_network": posed | {"is_layered": True, "reading": "mycin"},
        "make_a_study_from_a_network": posed | {"cases": 100, "balanced": True},
        "start_an_experiment": {
            "kind": "dependence",
            "settings": {"trials": 4, "dependence": [0, 1], "noise": [0.1], "attributes": 2, "seed": 1},
            "network": posed | {"id": world.network.pk},
        },
    }
