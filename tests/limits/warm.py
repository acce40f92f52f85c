"""The process that every case is forked from, with the product loaded and a database of its own."""

import os
from importlib import import_module

import django
from django.core.management import call_command
from django.db import connections, transaction
from django.test.utils import setup_test_environment

from beliefcore.files.table import read_table
from tests.limits.capped import cap, refusal_of

os.environ.pop("BELIEFLAB_TEST_DATABASE_URL", None)
django.setup()
setup_test_environment(debug=False)
call_command("migrate", verbosity=0)
connections.close_all()
for module in "belieflab.urls", "belieflab.commands.score", "belieflab.commands.lab", "studies.case_jobs":
    import_module(module)
CASES = import_module("tests.limits.catalogue").FORKED


def attempt(name):
    case = CASES[name]
    with transaction.atomic():
        given = case.make()
        # This starts the table library's threads, whose stacks are part of the loaded product.
        read_table(b"a,b\n1,2\n", "")
        cap(os.getpid())
        outcome = refusal_of(case.door, given)
        transaction.set_rollback(True)
    return outcome
