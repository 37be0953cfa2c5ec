"""Files that are made to hold secrets, going by their names. epl never copies or quotes one."""

import os
from contextlib import suppress

from epl_run import redact
from epl_run.syntax.regex_table import Entry, RegexTable
from epl_run.system import files

MAX_ENV_FILES = 10
MAX_ENV_BYTES = 50_000

_EXAMPLE_ENDINGS = ("example", "sample", "template", "dist")

_ENV_FILES = RegexTable(
    Entry("dotenv", r"\.env(?:rc)?(?:[._-].*)?", ".env-local", ".environment"),
    Entry("dotenv, named first", r".*\.env", "docker.env", "env"),
    Entry("dotenv, not hidden", r"env\.(?:local|dev|development|staging|prod|production)", "env.local", "env.ts"),
    Entry("Wrangler's", r"\.dev\.vars(?:\..*)?", ".dev.vars", "dev.vars.md"),
    Entry("Flask's and act's", r"\.flaskenv|\.secrets", ".flaskenv"),
    lower_case=True,
    whole=True,
)
_KEY_FILES = RegexTable(
    Entry("a key or key store", r".*\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|gpg|kdbx)", "server.key", "key.py"),
    Entry("Terraform's state", r".*\.tfstate(?:\.backup)?", "terraform.tfstate.backup", "main.tf"),
    Entry("SSH's key", r"id_(?:rsa|dsa|ecdsa|ed25519)\w*", "id_ed25519_sk", "id_rsa.pub"),
    Entry("a tool's logins", r"[._]netrc|\.(?:pgpass|pypirc|htpasswd|git-credentials)|pgpass\.conf", ".netrc"),
    Entry("credentials", r"credentials(?:\.json)?|secrets?\.(?:ya?ml|json|toml)", "secrets.yml", "secrets.py"),
    Entry(
        "one secret alone",
        r"(?:.*[._-])?(?:password|passphrase|vault[_-]pass|secret|token|api[_-]?key)(?:\.txt)?",
        "db_password.txt",
        "token.py",
    ),
    lower_case=True,
    whole=True,
)


def is_env_file(path: str) -> bool:
    name = os.path.basename(path)
    return _ENV_FILES.search(name) is not None and not name.lower().endswith(_EXAMPLE_ENDINGS)


def is_key_file(path: str) -> bool:
    return _KEY_FILES.search(os.path.basename(path)) is not None


def holds_secrets(path: str) -> bool:
    return is_env_file(path) or is_key_file(path)


def secrets_in_env_files(folder: str) -> list[str]:
    """Return what a program there may have loaded, and so may print."""
    secrets = []
    with suppress(OSError):
        names = [name for name in files.names_in(folder) if is_env_file(name)]
        for name in names[:MAX_ENV_FILES]:
            data = files.read(f"{folder}/{name}", MAX_ENV_BYTES) or b""
            secrets += redact.secrets_in(data.decode(errors="replace"))
    return secrets
