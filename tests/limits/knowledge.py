"""Knowledge bases, as uploaded, and consultations."""

import json

from django.http import QueryDict

from consultations import consulting
from consultations.forms.consulting import SettingsForm
from consultations.models import Consultation
from consultations.selectors import contents_of, latest_version
from consultations.services import create_knowledge_base, document_in
from tests.limits.capped import MB, Case
from tests.limits.making import owner, upload


def aliases():
    levels = (f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12))
    return "\n".join(["nodes:", "  a0: &a0 [x]", *levels]).encode()


def formulas(formula, named=None, copies=1):
    nodes = {f"f{n}": {"link": "formula", "formula": formula, "from": ["x"]} for n in range(copies)}
    return json.dumps({"formulas": named or {}, "nodes": {"x": {"ask": "?", "prior": 0.5}, **nodes}}).encode()


def doubling(times):
    return {f"g{n}": {"of": ["y"], "formula": f"g{n - 1}(y) * g{n - 1}(-y)" if n else "y"} for n in range(times + 1)}


def templates():
    nodes = {f"n{n}_{{i}}": {"ask": "?"} for n in range(3000)}
    return json.dumps({"templates": [{"for": "i", "in": list(range(3000)), "nodes": nodes}]}).encode()


def keys(count, value):
    return b"{%s}" % b",".join(b'"%d": %s' % (n, value) for n in range(count))


def stored(data, name="base.json"):
    return create_knowledge_base(owner(), document_in(upload(data, name)))


def json_base(data):
    stored(data)


def yaml_base(data):
    stored(data, "base.yaml")


def much_visited():
    base = stored(formulas("x"))
    version = latest_version(base)
    Consultation.objects.bulk_create(Consultation(version=version, by_visitor=True) for _ in range(10_000))
    return base


def visit(base):
    consulting.start(base, by_visitor=True)


def merits_kept(k):
    consultation = consulting.start(stored(formulas("x")))
    return str(SettingsForm(consultation, contents_of(consultation.version).network, QueryDict(f"k={k}")).errors["k"])


PAGE, LIMITS = "knowledge-bases", "networks.limits"
CASES = {
    "knowledge base size": Case(
        yaml_base,
        lambda: b" " * 21 * MB,
        "limit of 20 MB",
        f"{PAGE}: Size | 20 MB",
        f"{LIMITS}.MEGABYTES",
        f"{LIMITS}.BYTES",
    ),
    "nodes in JSON": Case(
        json_base,
        lambda: b'{"nodes": %s}' % keys(10**6, b"{}"),
        "limit of 100,000",
        f"{PAGE}: Nodes | 100,000",
        f"{LIMITS}.NODES",
    ),
    "nodes in YAML": Case(
        yaml_base, lambda: b"nodes:\n" + b"".join(b" n%d: {}\n" % n for n in range(10**6)), "100,000"
    ),
    "YAML aliases": Case(yaml_base, aliases, "passes 20 MB"),
    "YAML nesting": Case(
        yaml_base, lambda: b"[" * 19 * MB, "limit of 20 levels", f"{PAGE}: 20 levels", f"{LIMITS}.NESTING"
    ),
    "JSON nesting": Case(json_base, lambda: b"[" * 19 * MB, "limit of 20 levels"),
    "empty lists": Case(
        yaml_base,
        lambda: b"tops: [" + b"[]," * 6 * MB + b"]",
        "limit of 2,000,000",
        f"{PAGE}: brackets | 2,000,000",
        f"{LIMITS}.BRACKETS",
    ),
    "a fault in every item": Case(json_base, lambda: b'{"tops": [' + b'"",' * 6 * MB + b'""]}', "tops > item 1"),
    "a fault in every key": Case(json_base, lambda: keys(1_500_000, b"0"), "base.json, "),
    "templates": Case(json_base, templates, "limit of"),
    "formula length": Case(
        json_base,
        lambda: formulas("x+" * 5 * MB + "x"),
        "10,000",
        f"{PAGE}: 10,000 characters",
        f"{LIMITS}.FORMULA_LENGTH",
    ),
    "formula steps": Case(
        json_base,
        lambda: formulas("g40(x)", doubling(40)),
        "limit of 10,000",
        f"{PAGE}: 10,000 steps",
        f"{LIMITS}.FORMULA_STEPS",
    ),
    "all formulas' steps": Case(
        json_base,
        lambda: formulas("g10(x)", doubling(10), 20_000),
        "1,000,000 in all",
        f"{PAGE}: 1,000,000 steps",
        f"{LIMITS}.ALL_FORMULA_STEPS",
    ),
    "visitors": Case(
        visit,
        much_visited,
        "limit of 10,000 consultations",
        "consultations: shared link | 10,000",
        "consultations.consulting.MOST_BY_VISITORS",
    ),
    "merits kept": Case(
        merits_kept, lambda: 10**9, "less than or equal to 100", "promises: 100 merits", "forms.consulting.MOST_K"
    ),
}
