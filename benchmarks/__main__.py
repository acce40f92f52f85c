"""Run every benchmark in turn, on a machine that is doing nothing else: python -m benchmarks [--otree OTREE]

Those that need the reference folder, which BELIEFLAB_SHARED names, or oTree, are left out without them.
"""

import argparse
import os
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--otree", help="the `otree` command to compare with")
otree, shared = parser.parse_args().otree, os.environ.get("BELIEFLAB_SHARED")
networks = f"{shared}/data/networks"
naylor = [f"{networks}/naylor-medical.json"] if shared else []
runs = [
    *([["otree", otree]] if otree and shared else []),
    ["lecture"],
    ["lecture", "--sqlite"],
    ["interference"],
    ["interference", "--sqlite"],
    ["page_weight"],
    ["score"],
    *([["next_question", networks]] if shared else []),
    ["questions", *naylor],
    ["questions", "--browser", *naylor],
    ["strategies", "--networks", "2000"],
    ["study_results"],
    ["api"],
    ["imports"],
    ["lab"],
    ["backup"],
]
failures = 0
for name, *options in runs:
    print(f"\n== python -m benchmarks.{name}", *options, flush=True)
    failures += subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options]).returncode != 0
sys.exit(bool(failures))
