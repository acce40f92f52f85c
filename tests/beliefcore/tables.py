"""Schemas and case bases of any shape, for tests that do not care about names."""

from itertools import product

import numpy as np

from beliefcore.cases import CaseBase, Schema, Variable


def schema_of(*levels):
    attributes = tuple(Variable(f"a{n}", tuple(map(str, range(count)))) for n, count in enumerate(levels))
    return Schema(attributes, Variable("outcome", ("yes", "no")))


def case_base_of(counts, levels=(2, 2)):
    """`counts` has (h, not-h) for the first profiles, the last attribute changing fastest."""
    profiles = np.array(list(product(*map(range, levels))))[: len(counts)]
    return CaseBase(schema_of(*levels), profiles, np.array(counts, dtype=np.int64).reshape(-1, 2))
