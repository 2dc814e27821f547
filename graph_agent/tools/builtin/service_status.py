"""Whether a service has a live process on this machine."""

import difflib
import json
import os
import re
from pathlib import PurePath
from typing import Annotated, Any

import psutil

from graph_agent.tools.base import read_only_tool
from graph_agent.tools.builtin.processes import readable_processes

PROCESS_NAMES = {
    "postgresql": {"postgres", "postmaster"},
    "ssh": {"sshd"},  # a process named ssh is the client
    "openssh": {"sshd"},
    "mysql": {"mysqld", "mariadbd"},
    "mariadb": {"mariadbd", "mysqld"},
    "mongodb": {"mongod"},
    "docker": {"dockerd", "com.docker.backend"},
    "apache": {"apache2", "httpd"},
    "apache2": {"apache2", "httpd"},
}
INTERPRETER = re.compile(r"python[\d.]*|node|ruby|perl|bash|sh")


def _plain(program: str) -> str:
    return PurePath(program).name.lower().removesuffix(".exe")


def _names(info: dict[str, Any]) -> set[str]:
    """What a process is called: its own name, its program's, and its script's if it is an interpreter."""
    words: list[str] = info["cmdline"] or []
    program, script, *_ = [*words, "", ""]
    names = {_plain(info["name"] or ""), _plain(program.partition(": ")[0])}  # daemons retitle: "nginx: master"
    if INTERPRETER.fullmatch(_plain(program)) and not script.startswith("-"):
        names.add(PurePath(script).stem.lower())
    return names - {""}


@read_only_tool
def check_service_status(service_name: Annotated[str, "The program's name"]) -> str:
    """Check whether a service or program is running on this machine."""
    name = re.sub(r"[. ](service|exe|server|daemon)$", "", service_name.strip().lower())
    if not name:
        raise ValueError("service_name is empty. Give a program's name.")
    wanted = PROCESS_NAMES.get(name, {name, f"{name}d", f"{name}-server"})
    seen: set[str] = set()
    for info in readable_processes("name", "cmdline", "status"):
        if info["pid"] == os.getpid() or info["status"] == psutil.STATUS_ZOMBIE:
            continue
        names = _names(info)
        if found := wanted & names or {other for other in names if other.endswith(f" {name}")}:  # Google Chrome
            evidence = f"process {min(found)} has pid {info['pid']}"
            return json.dumps({"service": service_name, "status": "running", "evidence": evidence})
        seen |= names
    near = {*difflib.get_close_matches(name, seen, cutoff=0.75), *(other for other in seen if other.startswith(name))}
    evidence = f"no process is named {name}" + (f"; near names: {', '.join(sorted(near)[:3])}" if near else "")
    return json.dumps({"service": service_name, "status": "stopped", "evidence": evidence})
