"""From a formula's text to a tape. Whatever is not listed in `operations` is refused."""

import ast
import keyword
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import reduce

from beliefcore.files.spelling import counted, fold, quoted
from beliefcore.networks import limits
from beliefcore.networks.document import NamedFormula
from beliefcore.networks.errors import KnowledgeBaseError, Place, suggestion
from beliefcore.networks.formulas.operations import FUNCTIONS, OPERATORS, Operation
from beliefcore.networks.formulas.tape import Step, Tape

TYPOGRAPHY = str.maketrans("–−×÷", "--*/")
ALLOWED = f"A formula has numbers, names, + - * / **, named formulas and {', '.join(FUNCTIONS)}."


class Formulas:
    """A knowledge base's named formulas, which are written into each tape that calls them."""

    def __init__(self, named: Mapping[str, NamedFormula]) -> None:
        self.named = named
        # A node's `link` is read without regard to case.
        self.links = {fold(name): spec for name, spec in named.items()}
        if len(self.links) < len(named):
            raise KnowledgeBaseError(("formulas",), "two names differ only in case or spacing.")
        self.work = 0
        self.trees = {name: _tree(spec.formula, ("formulas", name, "formula")) for name, spec in named.items()}
        for name, spec in named.items():
            if name in FUNCTIONS:
                raise KnowledgeBaseError(("formulas", name), "a built-in function has this name.")
            if len(set(spec.parameters)) < len(spec.parameters):
                raise KnowledgeBaseError(("formulas", name, "of"), "a name is listed twice.")
            self.tape(spec.formula, spec.parameters, ("formulas", name, "formula"))

    def tape(self, text: str, variables: Sequence[str], place: Place) -> Tape:
        recorder = _Recorder(self, len(variables), place)
        try:
            result = recorder.record(_tree(text, place), _scope(variables, range(len(variables))))
        except RecursionError:
            raise KnowledgeBaseError(place, "the formula is nested too deeply. For a long sum, use sum().") from None
        return Tape(tuple(recorder.steps), result)


def variables_in(text: str, place: Place) -> list[str]:
    return list(dict.fromkeys(name.id for name in _variables(_tree(text, place))))


def rename_variable(text: str, old: str, new: str, place: Place) -> str:
    tree = _tree(text, place)
    uses = [name for name in _variables(tree) if name.id == old]
    if uses and (not new.isidentifier() or keyword.iskeyword(new)):
        raise KnowledgeBaseError(place, f"a formula cannot use the name {quoted(new)}. Use letters, digits and _.")
    for name in uses:
        name.id = new
    return ast.unparse(tree) if uses else text


class _Recorder:
    def __init__(self, formulas: Formulas, inputs: int, place: Place) -> None:
        self.formulas, self.inputs, self.place = formulas, inputs, place
        self.steps: list[Step] = []
        self.calling: list[str] = []
        self.work = 0

    def record(self, tree: ast.expr, scope: Mapping[str, int]) -> int:
        """Add the steps that compute `tree`, and return the slot of its value."""
        self.work += 1
        self.formulas.work += 1
        if self.work > limits.FORMULA_STEPS or self.formulas.work > limits.ALL_FORMULA_STEPS:
            most = f"{limits.FORMULA_STEPS:,} each and {limits.ALL_FORMULA_STEPS:,} in all"
            raise self.refusal(f"written out, the formulas take more steps than the limit of {most}.")
        match tree:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool) and number < 1e308:
                return self.add(float(number))
            case ast.Name(id=name) if name in scope:
                return scope[name]
            case ast.Name(id="pi"):
                return self.add(math.pi)
            case ast.Name(id=name):
                raise self.refusal(f"{quoted(name)} is not one of this formula's inputs.{suggestion(name, scope)}")
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return self.apply(OPERATORS[type(operator)], self.record(left, scope), self.record(right, scope))
            case ast.BinOp(op=ast.BitXor()):
                raise self.refusal("write a power with **, not ^.")
            case ast.UnaryOp(operator, operand) if type(operator) in OPERATORS:
                return self.apply(OPERATORS[type(operator)], self.record(operand, scope))
            case ast.Call(ast.Name(id=name), arguments, []) if name in FUNCTIONS or name in self.formulas.named:
                return self.call(name, [self.record(argument, scope) for argument in arguments])
        raise self.refusal(f"{quoted(ast.unparse(tree))} is not allowed. {ALLOWED}")

    def call(self, name: str, slots: list[int]) -> int:
        function = FUNCTIONS.get(name)
        if function and function.folds and slots:
            return reduce(lambda a, b: self.apply(function, a, b), slots)
        arity = function.arity if function else len(self.formulas.named[name].parameters)
        if len(slots) != arity:
            raise self.refusal(f"{name} takes {counted(arity, 'argument')}, not {len(slots)}.")
        if function:
            return self.apply(function, *slots)
        if name in self.calling:
            raise self.refusal(f"{quoted(name)} calls itself.")
        self.calling.append(name)
        result = self.record(self.formulas.trees[name], _scope(self.formulas.named[name].parameters, slots))
        self.calling.pop()
        return result

    def apply(self, operation: Operation, *slots: int) -> int:
        return self.add((operation, slots))

    def add(self, step: Step) -> int:
        self.steps.append(step)
        return self.inputs + len(self.steps) - 1

    def refusal(self, cause: str) -> KnowledgeBaseError:
        return KnowledgeBaseError(self.place, cause)


def _tree(text: str, place: Place) -> ast.expr:
    if len(text) > limits.FORMULA_LENGTH:
        raise KnowledgeBaseError(place, f"the formula is longer than {limits.FORMULA_LENGTH:,} characters.")
    # Comments go first: once the lines are joined, one would swallow all that follows it.
    words = re.sub("#.*", "", text).translate(TYPOGRAPHY).split()
    try:
        return ast.parse(" ".join(words), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise KnowledgeBaseError(place, f"{quoted(text)} cannot be read. {ALLOWED}") from None


def _variables(tree: ast.expr) -> list[ast.Name]:
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in called]
    return sorted(names, key=lambda name: name.col_offset)


def _scope(names: Sequence[str], slots: Sequence[int]) -> dict[str, int]:
    # Python's parser normalises names in this way.
    return {unicodedata.normalize("NFKC", name): slot for name, slot in zip(names, slots, strict=True)}
