"""Bayesian networks and experiments."""

import json
from functools import partial

from beliefcore.lab import EXPERIMENTS, Source
from results.lab import inputs
from results.lab.derivations import request_rules
from results.lab.models import Derivation, Network, Run, State
from results.lab.networks import create_study_from, upload_network
from results.lab.runs import start_run
from tests.limits import knowledge
from tests.limits.capped import MB, Case, command
from tests.limits.making import owner, upload
from tests.subjects import make_study


def bif(count, parents_of=lambda node: [], states=2, name="n"):
    """A node with one parent copies its first two states."""
    names, even = ", ".join(f"s{state}" for state in range(states)), ", ".join([str(1 / states)] * states)
    first, second = (", ".join("1" if each == state else "0" for each in range(states)) for state in (0, 1))
    lines = [f"variable {name}{node} {{ type discrete [{states}] {{ {names} }}; }}" for node in range(count)]
    for node in range(count):
        parents = [f"{name}{parent}" for parent in parents_of(node)]
        rows = f"(s0) {first}; (s1) {second}; " * (len(parents) == 1) + f"{'default' if parents else 'table'} {even};"
        lines.append(f"probability ({name}{node} {'|' * bool(parents)} {', '.join(parents)}) {{ {rows} }}")
    return "\n".join(["network large {}", *lines]).encode()


def grid(node, side=30):
    return [node - 1] * (node % side > 0) + [node - side] * (node >= side)


def star(count, states=2):
    return {"bif": bif(count, lambda node: [0] * (node > 0), states).decode(), "hypothesis": "n0=s0"}


def chain(count):
    return {
        "bif": bif(count, lambda node: [node - 1] * (node > 0)).decode(),
        "hypothesis": "n0=s0",
        "findings": [f"n{count - 1}"],
    }


def questions(count):
    nodes = {f"q{n}": {"ask": "?", "prior": 0.5} for n in range(count)}
    return knowledge.stored(json.dumps({"nodes": nodes | {"top": {"link": "or", "from": list(nodes)}}}).encode())


def having(model, count, given, **fields):
    """The owner already has so many of these."""
    model.objects.bulk_create(model(owner=who, **fields) for who in [owner()] * count)
    return given


def network(data):
    upload_network(owner(), upload(data, "large.bif"))


def on_network(settings):
    return upload_network(owner(), upload(settings["bif"].encode(), "large.bif")), Source.from_data(settings)


def derive(settings):
    request_rules(*on_network(settings), is_layered=True, reading="mycin")


def study_from(settings, cases=2000):
    create_study_from(*on_network(settings), cases=cases, balanced=True)


def experiment(settings, kind="dependence"):
    start_run(owner(), EXPERIMENTS[kind].from_data(settings), subject="")


def power(subjects):
    experiment({"design": inputs.design_for_power(make_study(owner())), "subjects": subjects}, "power")


def questioning(base):
    experiment({"knowledge_base": inputs.document_for_questioning(base)}, "questioning")


depth = partial(experiment, kind="depth")
PAGE, BAYES, LAB = "laboratory", "bayes.limits", "lab.limits"
CASES = {
    "network size": Case(
        network,
        lambda: b" " * 49 * MB,
        "limit of 2 MB",
        f"{PAGE}: network | 2 MB",
        f"{BAYES}.MEGABYTES",
        f"{BAYES}.BYTES",
    ),
    "network nodes": Case(network, lambda: bif(15_000), "1,000", f"{PAGE}: 1,000 nodes", f"{BAYES}.NODES"),
    "network arrows": Case(
        network,
        lambda: bif(1000, lambda node: range(max(node - 5, 0), node)),
        "2,000",
        f"{PAGE}: 2,000 arrows",
        f"{BAYES}.ARROWS",
    ),
    "network states": Case(network, lambda: bif(1, states=30_000), "200", f"{PAGE}: 200 states", f"{BAYES}.STATES"),
    "network parents": Case(
        network,
        lambda: bif(200, lambda node: range(node * (node == 199))),
        "the limit is 20.",
        f"{PAGE}: 20 parents",
        f"{BAYES}.PARENTS",
    ),
    "network names": Case(
        network,
        lambda: bif(1, name="n" * 900_000),
        "1 to 80 printable",
        f"{PAGE}: 80 characters",
        f"{BAYES}.NAME_LENGTH",
    ),
    "network table": Case(
        network,
        lambda: bif(9, lambda node: range(node * (node == 8)), 200),
        "500,000 probabilities",
        f"{PAGE}: 500,000 probabilities",
        f"{BAYES}.PROBABILITIES",
    ),
    "network density": Case(
        network, lambda: bif(900, grid), "4,000,000", f"{PAGE}: 4,000,000 numbers", f"{BAYES}.CELLS"
    ),
    "profiles in a trial": Case(
        experiment,
        lambda: {"source": star(9, 100), "attributes": 8, "dependence": [0]},
        "more than 4,096 profiles",
        f"{PAGE}: 4,096 and",
        "lab.ranking.MOST_PROFILES",
    ),
    "profiles from a network": Case(
        study_from, partial(star, 9, 8), "limit of 100,000", f"{PAGE}: and 100,000", "bayes.problem.MOST_PROFILES"
    ),
    "cases from a network": Case(
        partial(study_from, cases=10**9),
        partial(star, 4),
        "20 to 1,000,000 cases",
        f"{PAGE}: network | 20 to 1,000,000",
    ),
    "subjects for power": Case(
        power,
        lambda: [10**9],
        "or equal to 500",
        f"{PAGE}: simulated study | 500",
        "beliefcore.wilcoxon.MOST_PAIRS_FOR_EXACT_P",
    ),
    "sizes for power": Case(power, lambda: list(range(2, 500)), "at most 20 items", f"{PAGE}: 20 sizes"),
    "points on a dial": Case(
        experiment, lambda: {"noise": [n / 1000 for n in range(1000)]}, "at most 21 items", f"{PAGE}: 21 values"
    ),
    "evidence": Case(experiment, lambda: {"attributes": 40}, "or equal to 8", f"{PAGE}: 8 attributes"),
    "depth": Case(depth, lambda: {"depths": [10**6]}, "or equal to 12", f"{PAGE}: depth of 12"),
    "networks kept": Case(
        network,
        lambda: having(Network, 100, bif(1), node_count=1),
        "You have 100 networks",
        f"{PAGE}: 100 networks",
        f"{LAB}.NETWORKS",
    ),
    "experiments kept": Case(
        experiment,
        lambda: having(Run, 500, {}, piece_count=1, state=State.DONE),
        "You have 500 saved",
        f"{PAGE}: 500 saved experiments",
        f"{LAB}.RUNS",
    ),
    "experiments under way": Case(
        experiment,
        lambda: having(Run, 3, {}, piece_count=1),
        "You have 3 experiments under way",
        f"{PAGE}: 3 experiments",
        f"{LAB}.UNDER_WAY",
    ),
    "derivations under way": Case(
        derive,
        lambda: having(Derivation, 3, star(3), is_layered=True),
        "3 sets of rules",
        f"{PAGE}: 3 derivations",
        f"{LAB}.UNDER_WAY",
    ),
    "figures": Case(
        experiment,
        lambda: {"noise": [n / 20 for n in range(21)]},
        "more than 6 figures",
        f"{PAGE}: 6 figures",
        f"{LAB}.FIGURES",
    ),
    "nodes to question": Case(
        questioning,
        partial(questions, 5000),
        "up to 5,000 nodes",
        f"{PAGE}: 5,000 nodes",
        f"{LAB}.KNOWLEDGE_BASE_NODES",
    ),
    "work": Case(
        experiment,
        lambda: {"trials": 10**8, "attributes": 8},
        "With these settings the limit is",
        f"{PAGE}: 600 seconds' work",
        f"{LAB}.RUN_SECONDS",
    ),
    "work in a trial": Case(
        questioning, partial(questions, 4999), "A single trial", f"{PAGE}: 2 seconds a trial", f"{LAB}.TRIAL_SECONDS"
    ),
    "work of deriving": Case(
        derive, partial(chain, 1000), "too many layers", f"{PAGE}: 6 seconds' work", f"{LAB}.DERIVING_SECONDS"
    ),
    "trials": Case(
        command, lambda: ["lab", "--trials", 10**9], "100000000", f"{PAGE}: 100,000,000 trials", "lab.base.MOST_TRIALS"
    ),
    "workers": Case(
        command, lambda: ["lab", "--workers", 61], "1 to 60", f"{PAGE}: 60 workers", "commands.lab.MOST_WORKERS"
    ),
}
