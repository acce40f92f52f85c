"""Print how many questions each strategy needs on generated layered networks, as a Markdown table.

Run from a checkout: python -m benchmarks.strategies [--highest-cost 5 --cost-cap 4] [--ratio | --shapes]
"""

import argparse
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import stats

from beliefcore.arrays import Floats
from beliefcore.networks import STRATEGIES, compile_network
from beliefcore.networks.generating import layered_network
from beliefcore.networks.questioning import Progress, measure_questioning

ERROR_AFTER = (10, 20)
# Each changes one thing in the generator. They were chosen before any was run, and all are reported.
SHAPES: dict[str, dict[str, Any]] = {
    "Narrowing by 2": {"fan_in": 2},
    "Narrowing by 3": {"fan_in": 3},
    "Narrowing by 8": {"fan_in": 8},
    "A tree": {"sharing": 0},
    "Every node borrows": {"sharing": 1},
    "Only `evidence` links": {"links": ("evidence",)},
    "Only `and` and `or` below the top": {"links": ("and", "or")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", type=int, default=100)
    parser.add_argument("--cases", type=int, default=5, help="how many for each network")
    parser.add_argument("--questions", type=int, default=60)
    parser.add_argument("--highest-cost", type=int, default=1)
    parser.add_argument("--cost-cap", type=float)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ratio", action="store_true", help="only compare merit with depth-first and J*")
    parser.add_argument("--shapes", action="store_true", help="do so on other shapes of network")
    options = parser.parse_args()
    if options.shapes or options.ratio:
        print_shapes(options, SHAPES if options.shapes else {"The default": {}})
    else:
        print_strategies(options)


def measure(options: argparse.Namespace, strategies: Iterable[str], **shape: Any) -> dict[str, list[Progress]]:
    rng = np.random.default_rng(options.seed)
    runs: dict[str, list[Progress]] = {name: [] for name in strategies}
    for _ in range(options.networks):
        document = layered_network(options.questions, rng=rng, highest_cost=options.highest_cost, **shape)
        measured = measure_questioning(
            compile_network(document), trials=options.cases, rng=rng, strategies=runs, cost_cap=options.cost_cap
        )
        for name, progress in measured.items():
            runs[name].append(progress)
    return runs


def print_strategies(options: argparse.Namespace) -> None:
    print("| Strategy | Questions | Cost | Never close |", *(f"Error after {count} |" for count in ERROR_AFTER))
    print("|---" * (4 + len(ERROR_AFTER)) + "|")
    for name, runs in measure(options, STRATEGIES).items():
        questions, costs = questions_needed(runs), np.array([run.cost_needed() for run in runs])
        errors = np.concatenate([run.errors for run in runs]).mean(axis=0)
        print(
            f"| `{name}` | {with_margin(questions)} | {with_margin(costs)} | {np.isnan(questions).mean():.0%} |",
            *(f"{errors[min(count, options.questions)]:.3f} |" for count in ERROR_AFTER),
        )


def print_shapes(options: argparse.Namespace, shapes: dict[str, dict[str, Any]]) -> None:
    print("| Shape | `merit` | `depth-first` | `j-star` | Merit over depth-first |\n|---|---|---|---|---|")
    for title, shape in shapes.items():
        needed = list(map(questions_needed, measure(options, ("merit", "depth-first", "j-star"), **shape).values()))
        print(f"| {title} |", *(f"{with_margin(each)} |" for each in needed), f"{ratio(*needed[:2])} |", flush=True)


def questions_needed(runs: list[Progress]) -> Floats:
    return np.array([run.questions_needed() for run in runs])


def with_margin(values: Floats) -> str:
    """The mean of (networks, cases) and its 95% margin. Cases of one network are alike, so networks are the units."""
    means = np.nanmean(values[~np.isnan(values).all(axis=1)], axis=1)
    return f"{means.mean():.1f} ± {1.96 * means.std(ddof=1) / np.sqrt(len(means)):.1f}"


def ratio(first: Floats, second: Floats) -> str:
    """Of the two means, with a 95% interval from resampling the networks."""
    low, high = stats.bootstrap(
        (first.mean(axis=1), second.mean(axis=1)),
        lambda above, below, axis: above.mean(axis) / below.mean(axis),
        paired=True,
        method="percentile",
        batch=100,
        rng=np.random.default_rng(0),
    ).confidence_interval
    return f"{first.mean() / second.mean():.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    main()
