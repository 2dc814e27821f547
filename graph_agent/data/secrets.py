"""Keys, env files and columns of passwords are hidden as they are read, so no prompt, cache or page has them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from graph_agent.data.names import sql_name

HIDDEN = "[hidden]"
KEY_FILE = re.compile(
    r"id_(rsa|dsa|ecdsa|ed25519)\w*|.*\.(ppk|p12|pfx|jks|keystore|kdbx)|\.(netrc|pgpass|git-credentials)"
)
ENV_FILE = re.compile(r"(.*\.)?env(rc|\..*)?")
SETTINGS_FILE = re.compile(r".*\.(json|ya?ml|toml|ini|cfg|conf|properties|tfvars|xml)|\.\w+rc|credentials|secrets")
PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY.*?(-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\Z)", re.DOTALL)
SETTING = re.compile(r"""([\w-]{1,80})(["']?[ \t]*[:=>][ \t]*)("(?:[^"\\\n]|\\.)*"|[^\s<{\[][^\n<]*)""")
SECRET_NAME = re.compile(
    r"(^|_)(pass(word|wd|phrase|code|wort)s?|pass(?<=_pass)|pwd|pw|secret|token|(api|private|secret|access|licen[cs]e)_?key"
    r"|totp|otp(auth)?|pin|cv[vc]|kennwort|wachtwoord|contrasena|senha|mot_de_passe)(_(hash|salt|value|\d+))?$"
    r"|password$"
)
LONGEST_TICKER = 10  # in a wallet's export, a token is a coin


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Of a column or a setting. `password_changed_on` is none."""
    return bool(SECRET_NAME.search(sql_name(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def hidden_cell(column: str, cell: str) -> str:
    """For a cell of a column with a secret name."""
    is_a_coin = column.lower() == "token" and len(cell) <= LONGEST_TICKER and cell.isalpha()
    return cell if not cell or is_a_coin else HIDDEN


def hidden_row(columns: Sequence[str], row: Sequence[Any]) -> list[Any]:
    cells = zip(columns, row, strict=True)
    return [hidden_cell(name, str(cell)) if cell is not None and is_secret_name(name) else cell for name, cell in cells]


def is_only_for_secrets(file: PurePath) -> bool:
    return bool(KEY_FILE.fullmatch(file.name.lower()) or ENV_FILE.fullmatch(file.name.lower()))


def without_secrets(file: PurePath, text: str) -> str:
    """A note keeps its words, a password among them: the user wrote it down to be asked for."""
    name = file.name.lower()
    if KEY_FILE.fullmatch(name):
        raise ValueError("holds a key, which is never shown to a model")
    text = PRIVATE_KEY.sub(HIDDEN, text)
    if ENV_FILE.fullmatch(name) and file.suffix.lower() not in (".md", ".py", ".js", ".ts"):
        return "".join(
            f"{key}={HIDDEN}\n" for key in re.findall(r"(?m)^(?:export )?([A-Za-z_]\w{0,40}) ?=[^=\n]", text)
        )
    if SETTINGS_FILE.fullmatch(name):
        return SETTING.sub(
            lambda found: f"{found[1]}{found[2]}{HIDDEN}" if is_secret_name(found[1]) else found[0], text
        )
    return text
