"""What an experiment can run on, as its settings."""

from collections.abc import Iterable

from beliefcore.errors import InputError
from beliefcore.lab import Source
from beliefcore.lab.power import Design
from beliefcore.networks import KnowledgeBase as Document
from consultations.models import KnowledgeBase
from consultations.selectors import contents_of, latest_version
from results.lab import limits
from results.lab.models import Network, Run
from studies.models import Study
from studies.readiness import obstacles
from studies.selectors import case_base_of, design_of


def source_of(network: Network, hypothesis: str, findings: Iterable[str]) -> Source:
    return Source(bif=network.bif, hypothesis=hypothesis, findings=tuple(findings))


def design_for_power(study: Study) -> Design:
    if found := obstacles(study):
        raise InputError(" ".join(found))
    design = design_of(study)
    plan = design.protocol.analysis.model_dump(include={"correlation", "reliability_above"})
    return Design.of(case_base_of(study), design.profiles, gold=design.protocol.gold, **plan)


def has_outgrown(study: Study, run: Run) -> bool:
    """Whether what power depends on has changed since this run."""
    try:
        return design_for_power(study).model_dump() != run.experiment.model_dump()["design"]
    except InputError:
        return True


def document_for_questioning(knowledge_base: KnowledgeBase) -> Document:
    contents = contents_of(latest_version(knowledge_base))
    if len(contents.network.nodes) > limits.KNOWLEDGE_BASE_NODES:
        raise InputError(f"An experiment here takes a knowledge base of up to {limits.KNOWLEDGE_BASE_NODES:,} nodes.")
    return contents.document
