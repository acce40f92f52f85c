"""The child processes of `belieflab serve`."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from multiprocessing.process import BaseProcess
from wsgiref.types import WSGIApplication

import django
from django.conf import settings
from django.urls import get_resolver

from belieflab.lanes import LANES, LONG, MAIL, SCORING

# Mail mostly waits on the network, so a thread beside the scoring serves it. Long work would hold Python's lock.
_CHILDREN = [(SCORING, MAIL), (LONG,)]


def load_application() -> WSGIApplication:
    _exit_with_parent()
    # A step gives up Python's lock about ten times. Beside a long download, each would cost the default 5 ms.
    sys.setswitchinterval(0.0003)
    application = import_module("belieflab.wsgi").application
    # Import the views now, not during some subject's first request.
    get_resolver().check()
    # Otherwise each full collection walks every imported module, while a subject waits.
    gc.freeze()
    return import_module("belieflab.intake").Intake(application)


@contextmanager
def job_runner() -> Iterator[None]:
    """Keep children running the jobs, or handing them to the broker, for as long as the block lasts."""
    stopping = threading.Event()
    children = {lanes: _start_job_runner(lanes) for lanes in ([LANES] if settings.CELERY_BROKER_URL else _CHILDREN)}

    def restart_those_that_die() -> None:
        while not stopping.wait(1):
            for lanes, child in children.items():
                if not child.is_alive():
                    children[lanes] = _start_job_runner(lanes)

    watcher = threading.Thread(target=restart_those_that_die, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            child.terminate()


def _start_job_runner(lanes: tuple[str, ...]) -> BaseProcess:
    child = multiprocessing.get_context("spawn").Process(target=_run_jobs, args=(lanes,), name="jobs", daemon=True)
    child.start()
    return child


def _run_jobs(lanes: tuple[str, ...]) -> None:
    _exit_with_parent()
    # Ctrl-C reaches the whole process group, and stopping this child is the parent's task.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # A waiting subject matters more than a fresh dashboard.
    django.setup()
    app = import_module("belieflab.celery").app
    app.loader.import_default_modules()
    gc.freeze()  # Or a full collection could fall within a turn, while subjects wait for SQLite's lock.
    dispatch_forever = import_module("jobs.dispatcher").dispatch_forever
    for lane in lanes[1:]:
        threading.Thread(target=dispatch_forever, args=(app, lane), daemon=True).start()
    dispatch_forever(app, lanes[0])


def _exit_with_parent() -> None:
    """An orphan of a killed server would hold on to the port and keep serving old code."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            time.sleep(0.2)  # Requests under way can finish.
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
