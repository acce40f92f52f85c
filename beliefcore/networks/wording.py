"""A consultation's parts as plain text."""

import math

from beliefcore.networks.answers import Answer
from beliefcore.networks.consultation import Consultation
from beliefcore.networks.explanations import How, Why
from beliefcore.networks.network import Network
from beliefcore.networks.nodes import Question
from beliefcore.networks.scales import describe_range

STRENGTHS = {"evidence": "likelihood ratio", "mycin": "gives"}


def choice_numbers(question: Question) -> dict[str, str]:
    """The number that may be typed for each choice. There are none if one could be taken for a choice itself."""
    numbers = {name: str(number) for number, name in enumerate(question.choices, start=1)}
    is_clear = all(
        text == numbers[name] or not text.isdecimal()
        for name, label in question.choices.items()
        for text in (name, label)
    )
    return numbers if is_clear else {}


def describe_question(question: Question) -> str:
    lines = [question.text, question.note] if question.note else [question.text]
    if question.choices:
        numbers = choice_numbers(question)
        for name, label in question.choices.items():
            mark = f"{numbers[name]}." if numbers else "-"
            lines.append(f"  {mark} {label}" if label == name else f"  {mark} {label} ({name})")
        return "\n".join([*lines, "  [one of these, or unknown]"])
    words = "unknown" if question.scale == "number" else "yes, no, unknown"
    return "\n".join([*lines, f"  [{words}, or {describe_range(question.limits)}]"])


def describe_answer(network: Network, name: str, answer: Answer) -> str:
    if answer is None:
        return "unknown"
    if isinstance(answer, str):
        return network.questions[name].choices[answer]
    if isinstance(answer, dict):
        return ", ".join(f"{network.questions[name].choices[choice]} {belief:g}" for choice, belief in answer.items())
    node = network.node(name)
    if node.scale != "number" and answer in node.limits:
        return "yes" if answer == 1 else "no"
    return f"{answer:g}"


def describe_conclusions(consultation: Consultation, most: int | None = None) -> str:
    conclusions = consultation.conclusions()
    shown = conclusions[:most]
    width = max(len(top.label) for top in shown)
    lines = []
    for top in shown:
        is_bounded = top.low < top.high and math.isfinite(top.high - top.low)
        reach = f"  (could end from {top.low:.3f} to {top.high:.3f})" if is_bounded else ""
        lines.append(f"  {top.label:{width}}  {top.scale} {top.value:.3f}{reach}")
    if len(shown) < len(conclusions):
        lines.append(f"  and {len(conclusions) - len(shown):,} more")
    if consultation.is_settled():
        lines.append("No remaining answer can change the leading conclusion.")
    return "\n".join(lines)


def describe_why(network: Network, why: Why) -> str:
    lines = [
        f"It bears most on {network.node(why.top).label}: "
        f"merit {why.merit:.3g} = influence {abs(why.influence):.3g} × self-merit {why.self_merit:.3g}."
    ]
    for step in why.path:
        below, above = network.node(step.antecedent).label, network.node(step.consequent).label
        lines.append(f"  {below} → {above} ({step.link}, link-merit {step.link_merit:+.3g})")
    return "\n".join(lines)


def describe_how(network: Network, how: How) -> str:
    opening = f"{network.node(how.node).label} is {how.value:.3f}"
    if not how.contributions:
        return f"{opening}, as answered." if how.answered else f"{opening}, its prior."
    lines = [f"{opening}, from {how.start:.3f} at the start, by its {how.link} link:"]
    for part in how.contributions:
        facts = [f"{network.node(part.antecedent).label} [{part.antecedent}] is {part.value:.3f}"]
        if part.strength is not None:
            facts.append(f"{STRENGTHS.get(how.link or '', 'strength')} {part.strength:.3g}")
        if part.effect:
            facts.append(f"effect {part.effect:+.3f}")
        lines.append(f"  {', '.join(facts)}")
    return "\n".join(lines)
