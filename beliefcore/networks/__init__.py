"""Inference networks that ask the best question first (Slagle and Halpern 1982). Every refusal is an `InputError`.

A document, which a file or a form holds:

    document, network = read(data, "car.yaml")     # bytes or text; `open_network(path)` for a file
    document = KnowledgeBase.from_data(plain)      # and back by `to_data()`, `to_yaml` and `to_json`
    document = with_node(document, "H", {...})     # also `without_node` and `with_node_renamed`
    network = compile_network(document)            # a `KnowledgeBaseError` has the `place` and the `cause`

A network never changes, so cache it and share it between threads. It has `nodes`, `node(name)`,
`questions`, `users` and `edges()`. A question with choices is a node for each, named "question=choice".

A consultation is rebuilt from its ordered answers on each request:

    consultation = Consultation(network, [("E1", 0.9), ("E2", None)], strategy="merit", cutoff=0.001, user=None)
    consultation.next_question()                   # a `Question`, or None when it is over
    consultation.answer("E3", "yes")               # also to volunteer or change; `withdraw(name)` takes one back
    list(consultation.answers.items())             # to store: plain JSON, None for "don't know"
    consultation.beliefs(), consultation.merits()  # by name
    consultation.conclusions()                     # the tops, leader first, each with its bounds
    consultation.is_settled()                      # whether the bounds prove that the leader cannot change
    consultation.why("E4"), consultation.how("H")  # a `Why` and a `How`

Contradictory certainties and division by zero raise `UndefinedError`, and the consultation stays as it was.

Not imported here: `examples` (the shipped knowledge bases), `elicited.from_beliefs` (one from a study),
`generating.layered_network` and `questioning.measure_questioning` (error against questions and cost).
"""

from beliefcore.networks.answers import Answer
from beliefcore.networks.compiling import compile_network
from beliefcore.networks.consultation import DEFAULT_CUTOFF, Conclusion, Consultation
from beliefcore.networks.document import KnowledgeBase, NodeSpec, Rule
from beliefcore.networks.editing import with_node, with_node_renamed, without_node
from beliefcore.networks.errors import KnowledgeBaseError, UndefinedError
from beliefcore.networks.explanations import How, Why
from beliefcore.networks.files.reading import open_network, read
from beliefcore.networks.files.writing import to_json, to_yaml
from beliefcore.networks.links import LINKS
from beliefcore.networks.network import Network
from beliefcore.networks.nodes import Node, Question
from beliefcore.networks.strategies import STRATEGIES

__all__ = [
    "DEFAULT_CUTOFF",
    "LINKS",
    "STRATEGIES",
    "Answer",
    "Conclusion",
    "Consultation",
    "How",
    "KnowledgeBase",
    "KnowledgeBaseError",
    "Network",
    "Node",
    "NodeSpec",
    "Question",
    "Rule",
    "UndefinedError",
    "Why",
    "compile_network",
    "open_network",
    "read",
    "to_json",
    "to_yaml",
    "with_node",
    "with_node_renamed",
    "without_node",
]
