"""Writes the made-up folders and their task files. They are model-written, and code works out each answer.

The long contracts and handbooks in twelve of the folders are not written here, and are left as they are.

uv run --group test benchmarks/desks/make.py
"""

import json
from pathlib import Path

import businesses
import counters
import crowded
import households
import ledgers
import offhand
import outdoors
import papers
import platforms
import practices
import qualified
import sidelines
import small_firms
import trades
import workshops
from desk import Desk

ROOT = Path(__file__).parents[2]
TASKS = ROOT / "benchmarks/tasks/desks"
MODULES = [businesses, counters, crowded, households, ledgers, outdoors, platforms, practices, qualified]
MODULES += [offhand, papers, sidelines, small_firms, trades, workshops]


def main() -> None:
    sources = json.loads((TASKS / "sources.json").read_text())
    for fill in (desk for module in MODULES for desk in module.DESKS):
        folder = ROOT / "examples" if fill is businesses.cafe else TASKS
        fill(desk := Desk(folder / fill.__name__, TASKS / f"{fill.__name__}.jsonl"))
        desk.save()
        sources |= desk.sources
    (TASKS / "sources.json").write_text(json.dumps(sources, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
