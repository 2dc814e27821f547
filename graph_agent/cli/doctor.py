"""`doctor`."""

from argparse import Namespace

from graph_agent.cli.common import print_json, settings_of
from graph_agent.doctor import checks
from graph_agent.views.escaping import visible


def doctor_command(options: Namespace) -> int:
    done = []
    for check in checks(settings_of(options)):
        done.append(check)
        if not options.json:
            print(f"{'ok' if check.ok else 'FAIL':<6}{check.name:<10}{visible(check.detail)}", flush=True)
    if options.json:
        print_json([check._asdict() for check in done])
    return 0 if all(check.ok for check in done) else 1
