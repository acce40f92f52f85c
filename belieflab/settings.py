"""Every setting comes from the environment or has a safe default. docs/operating.md lists the variables."""

import secrets
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from platformdirs import user_data_path

from belieflab import lanes

env = environ.Env()

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_FOLDER = Path(env.str("BELIEFLAB_DATA", "") or user_data_path("belieflab", appauthor=False)).resolve()
DATA_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)


def _stored_secret_key() -> str:
    path = DATA_FOLDER / "secret-key"
    if not path.exists():
        # Linking a finished file into place lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=DATA_FOLDER) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def _database() -> dict[str, Any]:
    database: dict[str, Any] = (
        env.db_url("DATABASE_URL")
        if env.str("DATABASE_URL", "")
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "belieflab.sqlite3"}
    )
    if database["ENGINE"].endswith("sqlite3"):
        # Older versions are reported to corrupt a write-ahead log, rarely.
        journal, sync = ("WAL", "FULL") if sqlite3.sqlite_version_info >= (3, 51, 3) else ("DELETE", "EXTRA")
        database["ENGINE"] = "belieflab.sqlite"
        database["OPTIONS"] = {
            # A deferred transaction that meets another writer fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": f"PRAGMA journal_mode={journal}; PRAGMA synchronous={sync}; PRAGMA secure_delete=ON",
        }
    else:
        # Without these, a request would wait for hours on a server that vanished without closing its connections.
        patience = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
        database["OPTIONS"] = patience | database.get("OPTIONS", {})
    return database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


SECRET_KEY = env.str("BELIEFLAB_SECRET_KEY", "") or _stored_secret_key()
DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Links are built from this address, never from a request's Host header.
PUBLIC_URL = (env.str("BELIEFLAB_URL", "") or "http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    urlsplit(PUBLIC_URL).hostname,
    *env.list("BELIEFLAB_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _BEHIND_TLS = PUBLIC_URL.startswith("https:")
# `serve` speaks plain HTTP, so an https address means a proxy. With none, anyone could forge its headers.
PROXIES = int(env.str("BELIEFLAB_PROXIES", "") or _BEHIND_TLS)
if _BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],  # Pico draws its form icons as data URLs.
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "jobs",
    "studies",
    "elicitation",
    "consultations",
    "results",
    "results.lab",
    "belieflab.api",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "belieflab.middleware.refuse_large_requests",
    "belieflab.links.guard_links",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "belieflab.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "belieflab.form_renderer.FormRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
STATIC_ROOT = DATA_FOLDER / "static"
MEDIA_ROOT = DATA_FOLDER / "files"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "belieflab.api.tokens.RevokeWithPassword"},
]
# Name and address together, so that one person's typing cannot lock out a building or an account.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_CLIENT_IP_CALLABLE = "belieflab.addresses.client_address"
# It stores each failed form, less these fields.
AXES_SENSITIVE_PARAMETERS = [
    "username",
    "ip_address",
    "next",
    "code",
    "current_password",
    "new_password",
    "new_password1",
    "new_password2",
]
OTP_TOTP_ISSUER = "Belieflab"
PASSWORD_RESET_TIMEOUT = 3600

# Neither library is an installed app, which would load it for every page. belieflab/api/base.py has the policies.
REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "belieflab.api.schema.AutoSchema"}
SPECTACULAR_SETTINGS = {
    "TITLE": "The Belieflab API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": "## Getting started\n"
    "Make a token on your [Account page](/account/tokens/), and send it as `Authorization: Bearer …`. "
    "To try an operation here, give it to **Authorize**.",
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "POSTPROCESSING_HOOKS": [],
}
# The API takes only bearer keys, so another site's script can do no more than the key that it holds.
CORS_URLS_REGEX = "^/api/v1/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_EXPOSE_HEADERS = ["Content-Disposition", "Retry-After"]

# With no EMAIL_URL there is no host, and pages say that mail is not set up.
EMAIL_HOST = ""
if env.str("EMAIL_URL", ""):
    globals().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("BELIEFLAB_FROM_EMAIL", "") or f"Belieflab <belieflab@{urlsplit(PUBLIC_URL).hostname}>"

TIME_ZONE = "UTC"
# Subjects read the study's own wording; the researcher's pages are in English.
USE_I18N = False

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 5, "socket_keepalive": True}
CELERY_IMPORTS = ["studies.password_reset"]
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_DEFAULT_QUEUE = lanes.LONG
CELERY_TASK_ROUTES = lanes.ROUTES
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "belieflab.logs.RedactingFormatter", "fmt": "%(asctime)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
