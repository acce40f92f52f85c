"""The product's settings, with a data folder that is thrown away. DATABASE_URL is never the user's own."""

import atexit
import os
import shutil
import tempfile

_data_folder = tempfile.mkdtemp(prefix="belieflab-tests-")
atexit.register(shutil.rmtree, _data_folder, ignore_errors=True)
for _name in (
    "BELIEFLAB_URL",
    "BELIEFLAB_HOSTS",
    "BELIEFLAB_PROXIES",
    "CELERY_BROKER_URL",
    "DATABASE_URL",
    "EMAIL_URL",
):
    os.environ.pop(_name, None)
os.environ["BELIEFLAB_DATA"] = _data_folder
# Playwright leaves an event loop running in the thread that later tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
os.environ["DATABASE_URL"] = os.environ.get("BELIEFLAB_TEST_DATABASE_URL", "")

from belieflab.settings import *  # noqa: E402, F403
from belieflab.settings import DATA_FOLDER, DATABASES, STATIC_ROOT  # noqa: E402

STATIC_ROOT.mkdir()
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A file, not memory, so that threads race as they do in a real server.
if DATABASES["default"]["ENGINE"] == "belieflab.sqlite":
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
