"""The command line. A command's module is imported only once its arguments have been read."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from graph_agent.cli.arguments import COMMANDS, parse
from graph_agent.errors import AgentError, UsageError

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


def run(argv: Sequence[str]) -> int:
    """Runs one command and returns its exit status."""
    try:
        options = parse(argv)
        module = import_module(f"{__name__}.{COMMANDS[options.command].module}")
        status: int = getattr(module, f"{options.command}_command")(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return FAILED
    except (AgentError, OSError) as error:
        from graph_agent.views.escaping import visible

        print(visible(str(error)), file=sys.stderr)
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    return status


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows writes a redirected stream in its old code page, which has no place for most names.
            is_redirected = sys.platform == "win32" and not stream.isatty() and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_redirected else None, errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that servers are closed as on Ctrl-C
    # Importing LangGraph makes many objects and no garbage. Collecting less, and not at exit, saves a fifth of a run.
    gc.set_threshold(500_000)
    status = run(sys.argv[1:])
    gc.freeze()
    return status
