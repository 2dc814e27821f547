"""Whether code shows the model the files that a question needs. It takes an embedding model and no chat model.

python -m benchmarks.finding [--words] [--misses] [TASKS.jsonl ...]
"""

import json
import sys
from collections import Counter
from pathlib import Path

from graph_agent.data.sql.database import Database
from graph_agent.data.workspace import Workspace
from graph_agent.evaluation.tasks import load_tasks
from graph_agent.models.embeddings import ServerEmbedder
from graph_agent.models.server import ollama_url
from graph_agent.tools.base import Asked
from graph_agent.tools.looking import Looking
from graph_agent.working.questions import asks_about_own_things, asks_for_advice

DESKS = Path(__file__).parent / "tasks" / "desks"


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
    main()
