"""Where the user's Ollama is, and what it has."""

import ipaddress
import os
from typing import Any
from urllib.parse import urlsplit

import httpx

from graph_agent.errors import UsageError

DEFAULT_PORT = 11434
NO_IDLE_SOCKET = {"Connection": "close"}  # nothing closes a chat model, so its sockets would stay open
CONNECT_SECONDS = 5.0
SILENCE_SECONDS = 600.0  # a laptop can take minutes to load a model and read a long prompt


def ollama_url() -> str:
    """OLLAMA_HOST, in any spelling that Ollama takes, as scheme, host, port and path."""
    written = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'").strip()
    scheme, separator, rest = written.rpartition("://")
    if rest.rstrip("/") == "ollama.com" and not separator:  # as Ollama itself reads it
        scheme, separator = "https", "://"
    port = {"http": 80, "https": 443}.get(scheme) if separator else DEFAULT_PORT
    if rest.count(":") > 1 and not {"[", "@"} & set(rest):
        rest = f"[{rest}]"
    try:
        parts = urlsplit(f"//{rest}")
        host = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(parts.hostname) or str(parts.hostname)
        if port is None or " " in host:
            raise ValueError(written)
        login = "".join(parts.netloc.rpartition("@")[:2])
        address = f"[{host}]" if ":" in host else host
        return f"{scheme or 'http'}://{login}{address}:{parts.port or port}{parts.path.rstrip('/')}"
    except ValueError:
        raise UsageError(f"OLLAMA_HOST={written!r} is not an address. Write host:port or http://host:port.") from None


def without_login(url: str) -> str:
    return str(httpx.URL(url).copy_with(userinfo=b"")).rstrip("/")


def timeout() -> httpx.Timeout:
    """AGENT_TIMEOUT bounds the server's silence. The reply limit bounds the rest."""
    written = os.environ.get("AGENT_TIMEOUT") or str(SILENCE_SECONDS)
    if not written.replace(".", "", 1).isdecimal() or not float(written):
        raise UsageError(f"AGENT_TIMEOUT={written!r} is not a number of seconds.")
    return httpx.Timeout(float(written), connect=CONNECT_SECONDS)


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def client_options(url: str) -> dict[str, Any]:
    """For httpx. A proxy would see the prompts, so plain HTTP never takes one; nor does it need certificates loaded."""
    secure = url.startswith("https:")
    return {
        "timeout": timeout(),
        "trust_env": secure and not is_local(url),
        "verify": secure,
        "follow_redirects": False,
        "headers": dict(NO_IDLE_SOCKET),  # a copy, since the client adds credentials to it
    }


def ask_server(url: str, path: str, body: dict[str, Any] | None = None) -> dict[str, Any] | None:
    """The server's reply to a quick question, or None if it gives no proper one."""
    try:
        with httpx.Client(**client_options(url)) as client:
            response = client.request("POST" if body else "GET", url + path, json=body, timeout=CONNECT_SECONDS)
            reply = response.raise_for_status().json()
    except (httpx.HTTPError, ValueError):
        return None
    return reply if isinstance(reply, dict) else None


def version(url: str) -> str | None:
    return (ask_server(url, "/api/version") or {}).get("version")


def chat_models(url: str) -> list[str]:
    return models_that_can(url, "completion")


def models_that_can(url: str, capability: str) -> list[str]:
    names = [entry.get("name") or entry["model"] for entry in (ask_server(url, "/api/tags") or {}).get("models") or []]
    shown = {name: ask_server(url, "/api/show", {"model": name}) or {} for name in names}
    return [name for name in names if capability in shown[name].get("capabilities", ["completion"])]
