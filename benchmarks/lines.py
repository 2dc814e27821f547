"""Checked working on text that we did not write: the worked solutions of GSM8K. It needs no model.

python -m benchmarks.lines test.jsonl [COUNT] [--show]

The file is in github.com/openai/grade-school-math. A line is right if the calculator note in it is.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from langchain_core.messages import HumanMessage

from graph_agent.checks.units import carried_units
from graph_agent.checks.verdicts import GoOn
from graph_agent.checks.working import read_working
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Setup, Turn

NOTE = re.compile(r"<<[^<>]*[-+*/][^<>]*=[^<>]*>>([\d,.]*\d)")


def altered(number: str, rng: random.Random) -> str:
    at = rng.choice([at for at, digit in enumerate(number) if digit.isdigit()])
    return number[:at] + rng.choice([digit for digit in "123456789" if digit != number[at]]) + number[at + 1 :]


def main() -> None:
    count = next((int(word) for word in sys.argv[2:] if word.isdigit()), 400)
    setup, rng, tally = Setup(Toolbox(None)), random.Random(0), Counter[str]()
    problems = [*map(json.loads, Path(sys.argv[1]).read_text().splitlines())]
    for problem in problems[:count]:
        turn = Turn({"messages": [HumanMessage(problem["question"])]}, setup)
        for line in (line for line in problem["answer"].splitlines() if len(NOTE.findall(line)) == 1):
            right, wrong = NOTE.sub(r"\1", line), NOTE.sub(lambda note: altered(note[1], rng), line)
            is_changed = isinstance(read_working(turn, right).fault, GoOn)
            is_mended = isinstance(read_working(turn, wrong).fault, GoOn)
            has_passed = (lines := read_working(turn, wrong).lines) and lines[-1].holds
            tally.update(
                {
                    "lines": 1,
                    "right, changed": is_changed,
                    "altered, mended": is_mended,
                    "altered, passed": bool(has_passed),
                }
            )
            if "--show" in sys.argv and (is_changed or not is_mended):
                print("CHANGED" if is_changed else "MISSED", right if is_changed else wrong)
    for problem in problems:
        turn = Turn({"messages": [HumanMessage(problem["question"])]}, setup)
        is_faulted = carried_units(turn, re.sub("<<.*?>>", "", problem["answer"])) is not None
        tally.update({"solutions": 1, "units faulted": is_faulted})
    print(dict(tally))


if __name__ == "__main__":
    main()
