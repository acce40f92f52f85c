import pickle

import pytest

from beliefcore.networks import (
    Consultation,
    KnowledgeBaseError,
    compile_network,
    limits,
    read,
    to_json,
    to_yaml,
    with_node,
    with_node_renamed,
    without_node,
)
from beliefcore.networks.examples import EXAMPLES, example

TEMPLATED = """
nodes:
  treat: {link: mycin}
templates:
  - for: germ
    in: [{germ: strep, cf: 0.5}, {germ: staph, cf: 0.8}]
    tops: [has_$germ]
    nodes:
      seen_$germ: {ask: "Was ${germ} seen, at $5 a test?", scale: certainty}
      has_$germ: {link: mycin, from: {seen_$germ: {cf: $cf}}}
    rules:
      treat: {has_$germ: {cf: 1}}
"""
AWKWARD = "nodes:\n  no: {ask: 'null', label: 1.10}\n  010: {ask: yes}\n  '<<': {link: or, from: [no, 010]}\n"


def refusal(text, name="kb.yaml"):
    with pytest.raises(KnowledgeBaseError) as caught:
        read(text, name)
    return str(caught.value)


@pytest.mark.parametrize(
    "text",
    [TEMPLATED, AWKWARD, *(path.read_text("utf-8") for path in EXAMPLES.values())],
    ids=["templated", "awkward", *EXAMPLES],
)
def test_a_document_reads_back_equal_and_in_order(text):
    document, graph = read(text, "kb.yaml")
    for written, name in ((to_yaml(document), "kb.yaml"), (to_json(document), "kb.json")):
        again, same = read(written.encode(), name)
        assert again == document
        assert same.edges() == graph.edges()


def test_a_written_node_holds_only_what_was_stated():
    nodes = {"a": {"ask": "A?"}, "c": {"ask": "C?", "choices": ["x", "y"]}, "H": {"link": "not", "from": ["a"]}}
    assert read(f"%YAML 1.2\n---\nnodes: {nodes}", "kb.yaml")[0].to_data() == {"nodes": nodes}


def test_words_and_numbers_in_yaml_stay_as_they_were_written():
    graph = read(AWKWARD, "kb.yaml")[1]
    assert {name: question.text for name, question in graph.questions.items()} == {"no": "null", "010": "yes"}
    assert graph.node("no").label == "1.10"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_encoding_of_unicode_is_read(encoding):
    text = "tops: a\r\nnodes:\r\n  a: {ask: Café?}\r\n"
    assert read(text.encode(encoding), "kb.yaml")[1].questions["a"].text == "Café?"


def test_keywords_empty_values_and_signs_are_read_as_people_type_them():
    text = "formulas: {Rest: {of: [x], formula: 1 – 2 × x}}\nnodes:\n  a: {ask: A?, label: , prior: 0.2}\n"
    graph = read(text + "  b: {link: Rest, from: a, scale: Probability}\n  H: {link: ' AND', from: [a, b]}", "kb.yaml")[
        1
    ]
    assert Consultation(graph).belief("H") == pytest.approx(0.2 * 0.6)
    assert refusal("nodes:\n\ta: {}").endswith("Indent with spaces, not tabs.")
    assert "Line 1 has a no-break space" in refusal("name:\xa0Pasted\nnodes:\n  a: {}")
    assert "Remove the ``` lines" in refusal("```yaml\nnodes: {a: {}}\n```")


def test_aliases_and_merges_within_the_limits_work():
    text = "nodes:\n  a: &sign {ask: A?, prior: 0.2}\n  b: {<<: *sign, ask: B?}\n  H: {link: and, from: [a, b]}"
    graph = read(text, "kb.yaml")[1]
    assert (graph.questions["b"].text, graph.node("b").prior) == ("B?", 0.2)


def test_a_template_repeats_nodes_rules_and_tops_over_its_list():
    graph = read(TEMPLATED, "kb.yaml")[1]
    consultation = Consultation(graph, {"seen_strep": 1, "seen_staph": 1})
    assert graph.questions["seen_staph"].text == "Was staph seen, at $5 a test?"
    assert [top.name for top in consultation.conclusions()] == ["has_staph", "has_strep"]
    assert consultation.belief("treat") == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("H: {link: not, from: H}", "H: this node depends on itself through the cycle H → H"),
        ("H: {link: and, from: [a, sing]}", 'H > from > sing: there is no node called "sing". Did you mean "sign"?'),
        ("a: {ask: Again?}", "a: this name is given twice, first on line 2"),
        ("H: {link: and, from: [a, a]}", 'H > from: "a" is listed twice'),
        ("H: {ask: H?, prior: 1.5}", "H > prior: this should be a number from 0 to 1, not 1.5"),
        ("H: {ask: H?, prior: nan}", "H > prior: this should be a finite number"),
        ("H: {ask: H?, cost: 0}", "H > cost: this should be greater than"),
        ("H: {ask: H?, prio: 0.5}", 'H > prio: there is no such key here. Did you mean "prior"?'),
        ("H: {ask: H?, scale: number, prior: 1}", "H > self_merit: a number must state its self-merit"),
        ("H: {ask: Red, or blue?}", "H > or blue?: there is no such key here. Inside { }, put text with a comma"),
        ("H: {link: nand, from: [a]}", "H > link: there is no link called"),
        ("H: {link: not, from: [a, sign]}", "H > from: a `not` link has one antecedent"),
        ("H: {link: and, from: [n]}", "H > from > n: a plain number can feed only a formula"),
        ("H: {link: and, from: {a: {cf: 1}}}", "H > from > a > cf: the `and` link has no use"),
        ("H: {link: mycin, from: {a: {cf: 2}}}", "H > from > a > cf: this should be less than or equal to 1"),
        ("H: {link: evidence, from: {a: {ls: 2, ln: 1}}}", "H > prior: an `evidence` link needs a prior"),
        ("H: {link: evidence, prior: 0.5, from: {a: {ls: 2}}}", "H > from > a: a rule gives"),
        ("H: {link: evidence, prior: 0.5, from: {a: {ls: 2, ln: 3}}}", "H > from > a: the rule is incoherent"),
        ("H: {link: evidence, prior: 0.5, from: {a: {if_true: 0.4, if_false: 0.1}}}", "H > from > a: the rule is inc"),
        ("H: {ask: H?, choices: {x: {prior: 0.9}, y: {prior: 0.9}}}", "H > choices: the priors add up to 1.8"),
        ("H: {link: formula, formula: a / n}", 'H: with nothing answered, "H" has no value, because its formula div'),
    ],
)
def test_a_faulty_node_is_refused_with_its_place(node, message):
    text = f"nodes:\n  a: {{ask: A?}}\n  sign: {{ask: Sign?}}\n  n: {{scale: number, prior: 0}}\n  {node}\n"
    assert refusal(text).startswith(f"kb.yaml, line 5, nodes > {message}")


@pytest.mark.parametrize(
    "formula",
    ["print(a)", "a.real", "a[0]", "lambda: a", "a if a else 1", "a < 1", "'a'", "1j", "True", "a ^ 2", "b", "a +",
     "exp(a, a)", "exp(x=a)", "min(*a)", "1e999", "(" * 500 + "a" + ")" * 500, "-" * 5000 + "a", "a" + "+a" * 4000],
    ids=lambda formula: formula[:16],
)  # fmt: skip
def test_a_forbidden_formula_is_refused(formula):
    text = f'nodes:\n  a: {{ask: A?}}\n  H: {{link: formula, from: [a], formula: "{formula}"}}'
    assert refusal(text).startswith("kb.yaml, line 3, nodes > H > formula: ")


def test_named_formulas_may_neither_recurse_nor_explode():
    nodes = "nodes: {a: {ask: A?}}\nformulas:\n"
    assert '"f" calls itself' in refusal(nodes + "  f: {of: [x], formula: f(x)}")
    doubling = "".join(f"  f{n + 1}: {{of: [x], formula: f{n}(f{n}(x))}}\n" for n in range(40))
    assert "more steps than the limit" in refusal(nodes + "  f0: {of: [x], formula: x}\n" + doubling)


def test_exploding_aliases_are_refused():
    levels = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]\n" for n in range(12))
    assert "with its aliases written out, the file passes 20 MB" in refusal("l0: &l0 x\n" + levels)
    assert "complete before this alias" in refusal("nodes: &self {a: *self}")


@pytest.mark.parametrize("name", ["kb.yaml", "kb.json"])
@pytest.mark.parametrize("depth", [30, 100_000])
def test_deep_nesting_is_refused(name, depth):
    assert "nested deeper than the limit" in refusal("[" * depth + "]" * depth, name)


def test_nesting_built_from_aliases_is_refused():
    levels = "".join(f"l{n + 1}: &l{n + 1} [*l{n}]\n" for n in range(50))
    assert "nested deeper than the limit" in refusal("l0: &l0 x\n" + levels)


def test_too_many_bytes_or_nodes_are_refused(monkeypatch):
    assert refusal(b" " * (limits.BYTES + 1)) == "kb.yaml: the file is larger than the limit of 20 MB."
    nodes = ",".join(f'"n{number}": {{}}' for number in range(100_001))
    assert refusal(f'{{"nodes": {{{nodes}}}}}', "kb.json").endswith("more nodes than the limit of 100,000.")
    monkeypatch.setattr(limits, "NODES", 3)
    assert "more nodes than the limit" in refusal("nodes: {a: , b: , c: , d: , [never read")
    assert "templates > item 1: there are more nodes" in refusal(TEMPLATED)


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "kb.yaml", "kb.yaml: this is not a knowledge base"),
        (b"nodes:\n  a: {ask: [}", "kb.yaml", "kb.yaml, line 2, column 13: this is not valid YAML"),
        (b"name: a\n---\nname: b", "kb.yaml", "kb.yaml, line 3: a second document"),
        (b"name: a\nnodes: caf\xe9", "kb.yaml", "kb.yaml, line 2: this is not Unicode text"),
        ("name: é\nnodes: \x01".encode(), "kb.yaml", "kb.yaml, line 2: this is not valid YAML: control characters"),
        (
            rb'{"nodes": {"a": {"ask": "\ud83d"}}}',
            "kb.json",
            "kb.json, nodes > a > ask: this holds half of a character",
        ),
        (rb'{"nodes": {"\ud83d": {}}}', "kb.json", "kb.json, nodes: this holds half of a character"),
        (b'{"nodes":\n {,}}', "kb.json", "kb.json, line 2, column 3: this is not valid JSON"),
        (b'{"nodes": {"a": {}, "a": {}}}', "kb.json", "kb.json, nodes > a: this name is given twice"),
        (b"tops: [G]\nnodes: {a: {}}", "kb.yaml", 'kb.yaml, line 1, tops: there is no node called "G"'),
        (b"users: {u: {costs: {b: 1}}}\ntops: a\nnodes: {a: {}}", "kb.yaml", "kb.yaml, line 1, users > u > costs > b"),
    ],
)
def test_a_faulty_file_is_refused(data, name, message):
    assert refusal(data, name).startswith(message)


def test_a_refusal_carries_its_place_to_a_form_or_another_process():
    with pytest.raises(KnowledgeBaseError) as caught:
        with_node(example("slagle-halpern-figure-3"), "E3", {"ask": "Third?", "askability": 2})
    assert pickle.loads(pickle.dumps(caught.value)).place == ("nodes", "E3", "askability")


def test_a_node_is_added_and_removed_but_not_while_it_is_used():
    figure_3 = example("slagle-halpern-figure-3")
    larger = with_node(figure_3, "E3", {"ask": "Third?"})
    assert list(larger.nodes) == ["E1", "E2", "H", "E3"]
    assert without_node(larger, "E3") == figure_3
    with pytest.raises(KnowledgeBaseError, match='an antecedent of "H"'):
        without_node(larger, "E1")


def test_a_new_name_reaches_rules_formulas_choices_tops_and_users():
    car = renamed = example("car-will-not-start")
    for old, new in (("volts", "voltage"), ("cranking", "key"), ("starter", "motor")):
        renamed = with_node_renamed(renamed, old, new)
    before = Consultation(compile_network(car), {"volts": 11, "cranking": "clicks"}, user="mechanic")
    after = Consultation(compile_network(renamed), {"voltage": 11, "key": "clicks"}, user="mechanic")
    assert list(after.beliefs().values()) == list(before.beliefs().values())
    assert "motor" in renamed.tops
