"""Whether code shows the model the files that a question needs. It takes an embedding model and no chat model.

python -m benchmarks.finding [--words] [--misses] [TASKS.jsonl ...]
python -m benchmarks.finding --speed CHAT_MODEL
"""

import json
import os
import random
import shutil
import string
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from graph_agent import Agent
from graph_agent.data.finding import meaning
from graph_agent.data.sql.database import Database
from graph_agent.data.workspace import Workspace
from graph_agent.evaluation.tasks import load_tasks
from graph_agent.models.embeddings import ServerEmbedder
from graph_agent.models.server import ollama_url
from graph_agent.tools.base import Asked
from graph_agent.tools.looking import Looking
from graph_agent.working.questions import asks_about_own_things, asks_for_advice

DESKS = Path(__file__).parent / "tasks" / "desks"


def speed(model: str) -> None:
    """Ranking 2,000 cached notes in a new agent, against the request that follows it."""
    with TemporaryDirectory() as scratch:
        os.environ["AGENT_HOME"], chance = f"{scratch}/home", random.Random(0)
        notes = shutil.copytree(DESKS / "tutor", Path(scratch, "notes"))
        words = ["".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(5000)]
        for number in range(2000):
            (notes / f"{number}.md").write_text("\n".join(" ".join(chance.choices(words, k=4)) for _ in range(3)))
        meaning.FIRST_SECONDS = 3600
        for question in ("How many lessons did I teach?", "How much have I spent on groceries?"):
            with Agent(model, workspace=notes) as agent:
                look, request = (step.record["seconds"] for step in agent.history(agent.ask(question).thread)[:2])
    print(f"ranking {look:.2f} s, request {request:.2f} s, ratio {look / request:.2f}")


def main() -> None:
    needed, tally = json.loads((DESKS / "sources.json").read_text()), Counter[str]()
    embed = None if "--words" in sys.argv else ServerEmbedder(ollama_url)
    for file in [Path(name) for name in sys.argv[1:] if name.endswith(".jsonl")] or sorted(DESKS.glob("*.jsonl")):
        tasks = load_tasks(file)
        workspace = Workspace(file.parent / str(tasks[0].workspace))
        looking = Looking(Database(None, workspace), workspace, embed)
        for task in (task for task in tasks if needed[task.id]):
            whole = " ".join([*task.before, task.question])
            asked = Asked(whole, "", (), asks_about_own_things(whole), asks_for_advice(whole))
            views = looking.views(asked, looking.tables())
            shown = [" ".join([*(t.label for t in v.tables), *(hit.name for hit in v.passages)]).lower() for v in views]
            has = [all(part.lower() in names for part in needed[task.id].split("+")) for names in shown]
            is_both = bool(views and views[0].tables and views[0].passages)
            tally.update({"questions": 1, "first view": any(has[:1]), "any view": any(has), "both kinds": is_both})
            if "--misses" in sys.argv and not any(has[:1]):
                print(task.id, task.question, needed[task.id], shown)
    print(dict(tally))


if __name__ == "__main__":
    speed(sys.argv[-1]) if "--speed" in sys.argv else main()
