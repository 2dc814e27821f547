"""`eval`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from graph_agent.agent.resources import with_model
from graph_agent.cli.common import offer_embedded, print_json
from graph_agent.cli.session import Session, settings_of
from graph_agent.evaluation.running import evaluate, fingerprint
from graph_agent.files import agent_home


def eval_command(options: Namespace) -> int:
    offer_embedded(options)
    settings = with_model(settings_of(options))
    folder = Path(options.output or agent_home() / "evals") / fingerprint(
        settings["model"], json.dumps(settings, sort_keys=True)
    )
    for transcript in folder.glob("*.json") if options.fresh else ():
        transcript.unlink()
    kept = " Tasks already there are not run again; --fresh starts over." if any(folder.glob("*.json")) else ""
    print(f"Transcripts go to {folder}.{kept}", file=sys.stderr)
    with Session(options, store=None) as agent:
        report = evaluate(agent, options.words[0] if options.words else None, limit=options.limit, folder=folder)
    if options.json:
        print_json({"model": settings["model"], "transcripts": str(folder), **report.to_dict()})
    else:
        print(report)
    return 0
