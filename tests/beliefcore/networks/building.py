"""Small and random networks for the tests."""

from beliefcore.networks import KnowledgeBase, compile_network

SMOOTH_LINKS = ("and", "or", "not", "evidence", "mycin", "formula")
ALL_LINKS = (*SMOOTH_LINKS, "min", "max")
FORMULAS = (
    "logistic(3 * {0} - {1} ** 2)",
    "{0} ** 2 / (1 + {0} ** 2 + abs({1} + 2))",
    "exp(-sqrt(2 + {0} * {1}))",
    "(tanh(log(3 + {0}) - {1}) + cos({0}) * sin({1})) / 4 + 0.5",
)


def network(nodes, **settings):
    return compile_network(KnowledgeBase.from_data({"nodes": nodes, **settings}))


def leaves(*names, **details):
    return {name: {"ask": f"{name}?", **details} for name in names}


def ask_all(consultation, case):
    asked = []
    while question := consultation.next_question():
        asked.append(question.name)
        consultation.answer(question.name, case.get(question.name))
    return asked


def random_graph(rng, *, smooth=False):
    """Shared antecedents, mixed scales and three tops. A smooth one has straight rules and no `min` or `max`."""
    nodes = leaves("p0", "p1", "p2", "p3") | leaves("c0", "c1", scale="certainty", base_rate=0.3)
    for name in ("p0", "p1", "p2", "p3"):
        nodes[name]["prior"] = rng.uniform(0.2, 0.8)
    settings = {"threshold": 0 if smooth else 0.2, "combination": rng.choice(["parallel", "mb-md"])}
    if not smooth:
        nodes["pick"] = {"ask": "Which?", "choices": ["x", "y", "z"], "scale": rng.choice(["probability", "certainty"])}
    for number in range(9):
        link = rng.choice(SMOOTH_LINKS if smooth else ALL_LINKS)
        known = network(nodes, tops=["p0"], **settings)
        count = {"not": 1, "formula": 2}.get(link, rng.randint(1, 3))
        usable = [name for name in known.positions if link != "formula" or name.isidentifier()]
        sources = rng.sample(usable, count)
        node = {"link": link, "from": sources}
        if link == "formula":
            node["formula"] = rng.choice(FORMULAS).format(*sources)
        elif link == "mycin":
            node["from"] = {source: {"cf": rng.uniform(-0.9, 0.9)} for source in sources}
        elif link == "evidence":
            node["prior"] = prior = rng.uniform(0.35, 0.65)
            node["from"] = {source: _rule(rng, prior, known.node(source), smooth) for source in sources}
        if not smooth and rng.random() < 0.2:
            node["ask"] = "Do you know?"
        nodes[f"n{number}"] = node
    return network(nodes, tops=["n8", "n7", "n6"], **settings)


def random_case(rng, graph):
    def answer(question):
        if question.choices:
            return rng.choice([None, *question.choices])
        return rng.choice([None, *question.limits, rng.uniform(*question.limits)])

    return {name: answer(question) for name, question in graph.questions.items()}


def _rule(rng, prior, antecedent, straight):
    slope = rng.uniform(-0.3, 0.3)
    pivot = antecedent.as_probability(antecedent.prior) if straight else rng.random()
    return {"if_true": prior + slope * (1 - pivot), "if_false": prior - slope * pivot}
