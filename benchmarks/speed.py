"""Our own overhead and the store's growth, each as a ratio within this run. Needs no model.

uv run --group test benchmarks/speed.py [start] [steps] [concurrency] [store] [data]
"""

import asyncio
import csv
import datetime
import multiprocessing
import os
import random
import resource
import shutil
import sqlite3
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import xlsxwriter
from langchain.agents import create_agent
from langchain_ollama import ChatOllama
from langgraph.checkpoint.sqlite import SqliteSaver

from graph_agent import Agent, build_graph
from graph_agent.testing import ScriptedModel, call
from graph_agent.tools.builtin import default_tools

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))
from fake_ollama import FakeOllama, calculate  # noqa: E402

ROUNDS = 9
SYSTEM = "You are a helpful assistant."
MINIMAL_AGENT = '''
from langchain.agents import create_agent
from langchain_ollama import ChatOllama
def calculator(expression: str) -> str:
    """Do arithmetic."""
    return "42"
print(create_agent(ChatOllama(model="m"), [calculator]).invoke({"messages": [("user", "6*7?")]})["messages"][-1].text)
'''

Row = tuple[str, float, float, str]  # what, ours, the yardstick, the target for their ratio


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(**contenders: Callable[[], object]) -> dict[str, float]:
    """Taken in turns, so that a busy moment hits them all."""
    rounds = [{name: timed(work) for name, work in contenders.items()} for _ in range(ROUNDS + 1)][1:]
    return {name: median(times[name] for times in rounds) for name in contenders}


def serve(delay: float) -> str:
    """A fake server in a process of its own, so that it does not compete for our interpreter."""

    def reply(request: dict) -> dict:
        last = request["messages"][-1]
        message = {"message": {"content": f"It is {last['content']}."}}
        return (message if last["role"] == "tool" else calculate(last["content"].rstrip("?"))) | {"delay": delay}

    urls = multiprocessing.SimpleQueue()
    run = lambda: urls.put(FakeOllama(reply).url) or time.sleep(3600)  # noqa: E731
    multiprocessing.get_context("fork").Process(target=run, daemon=True).start()
    return urls.get()


def start(folder: Path) -> Iterator[Row]:
    env = os.environ | {"OLLAMA_HOST": serve(0), "AGENT_HOME": str(folder), "AGENT_DATABASE_URL": ""}
    # Without cached bytecode, compiling the libraries would swamp the difference.
    env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

    def python(*argv: object, status: int = 0) -> Callable[[], None]:
        def run() -> None:
            ran = subprocess.run([sys.executable, *argv], env=env, stdin=subprocess.DEVNULL, capture_output=True)
            assert ran.returncode == status, ran.stderr

        return run

    took = medians(
        imports=python("-c", "import langgraph.graph, langchain_ollama"),
        help=python(ROOT / "main.py", "--help"),
        usage=python(ROOT / "main.py", "--nope", status=2),
        question=python(ROOT / "main.py", "6*7?"),
        minimal=python("-c", MINIMAL_AGENT),
    )
    yield "--help / bare import", took["help"], took["imports"], "<= 0.3"
    yield "usage error / bare import", took["usage"], took["imports"], "<= 0.3"
    yield "one-tool question / bare import", took["question"], took["imports"], "<= 1.15"
    yield "one-tool question / minimal create_agent script", took["question"], took["minimal"], "< 1"


def script(turns: int) -> ScriptedModel:
    return ScriptedModel(
        [r for n in range(turns) for r in (call("calculator", expression=f"{n}*7"), f"It is {n * 7}.")]
    )


def seconds_per_call(folder: Path, turns: int) -> list[list[float]]:
    """For each turn, ours and create_agent's, each on a SQLite checkpointer."""
    ours, theirs = (SqliteSaver(sqlite3.connect(tempfile.mktemp(dir=folder), check_same_thread=False)) for _ in "ab")
    graphs = [
        build_graph(script(turns), checkpointer=ours),
        create_agent(script(turns), default_tools(), system_prompt=SYSTEM, checkpointer=theirs),
    ]
    config = {"configurable": {"thread_id": "t"}}
    return [
        [timed(partial(graph.invoke, {"messages": [("user", f"{n}*7?")]}, config)) / 2 for graph in graphs]
        for n in range(turns)
    ]


def steps(folder: Path) -> Iterator[Row]:
    fifth = [seconds_per_call(folder, 5)[-1] for _ in range(31)]
    yield "a model call at turn 5 / create_agent's", *map(median, zip(*fifth, strict=True)), "<= 1.25"
    last = seconds_per_call(folder, 200)[-9:]
    yield "a model call near turn 200 / create_agent's", *map(median, zip(*last, strict=True)), "< 1"


def concurrency(folder: Path) -> Iterator[Row]:
    url = serve(0.2)

    async def hundred(graph: object) -> None:
        states = await asyncio.gather(*(graph.ainvoke({"messages": [("user", f"{n}*7?")]}) for n in range(100)))
        assert [state["messages"][-1].text for state in states] == [f"It is {n * 7}." for n in range(100)]

    os.environ["OLLAMA_HOST"] = url
    ours, theirs = build_graph("m"), create_agent(ChatOllama(model="m"), default_tools(), system_prompt=SYSTEM)
    with asyncio.Runner() as runner:
        took = medians(ours=lambda: runner.run(hundred(ours)), theirs=lambda: runner.run(hundred(theirs)))
    yield "100 concurrent runs / create_agent's", took["ours"], took["theirs"], "<= 1.25"


def store(folder: Path) -> Iterator[Row]:
    def megabytes(turns: int) -> float:
        with Agent(script(turns), store=folder / f"{turns}.sqlite") as agent:
            for n in range(turns):
                agent.ask(f"{n}*7?", "t")
        return (folder / f"{turns}.sqlite").stat().st_size / 1e6

    yield "store in MB, 500 turns / 50 turns", megabytes(500), megabytes(50), "<= 12"
    agents = {
        turns: Agent(ScriptedModel(["Hi."] * 1000 * turns), [], store=folder / f"many{turns}") for turns in (1, 3)
    }
    for turns, agent in agents.items():
        for n in range(1000 * turns):
            agent.ask("Hello", f"t{n % 1000}")
    took = medians(short=agents[1].threads, long=agents[3].threads)
    yield "listing 1,000 threads of 3 turns / of 1 turn", took["long"], took["short"], "about 1"


def data(folder: Path) -> Iterator[Row]:
    """Needs the sqlite3 shell."""
    os.environ["AGENT_HOME"] = str(folder / "home")
    chance, tables, notes = random.Random(0), folder / "tables", folder / "notes"
    tables.mkdir()
    with (tables / "bank.csv").open("w") as file:
        file.write("id,date,payee,category,amount\n")
        for n in range(1_000_000):
            day = f"{n % 28 + 1:02}/{n % 12 + 1:02}/2025"
            file.write(f"{n},{day},Shop {chance.randrange(5000)},kind {n % 9},{chance.uniform(-200, 200):.2f}\n")

    def one_call(workspace: Path, tool: str, **args: str) -> float:
        started = time.perf_counter()
        with Agent(ScriptedModel([call(tool, **args), "Done."]), workspace=workspace) as agent:
            assert agent.ask("Please look.").trace[0]["status"] == "ok"
        return time.perf_counter() - started

    shell = timed(
        partial(subprocess.run, ["sqlite3", folder / "bank.db", f".import --csv {tables}/bank.csv bank"], check=True)
    )
    first, later = (one_call(tables, "query_database", sql="SELECT sum(amount) FROM bank") for _ in "ab")
    yield "the first total of a million rows / the sqlite3 shell's import", first, shell, "<= 5"
    yield "a later total / the first", later, first, "<= 0.1"
    yield "peak memory in MB / 1 GB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000, 1000, "< 1"

    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(20_000)]
    for n in range(10_000):
        (notes / str(n % 100)).mkdir(parents=True, exist_ok=True)
        if n < 200:
            shutil.copy(ROOT / "examples/home/papers/insurance.pdf", notes / f"{n % 100}/{n}.pdf")
        else:
            (notes / f"{n % 100}/{n}.md").write_text(
                "\n".join(" ".join(chance.choices(words, k=10)) for _ in range(30))
            )
    first, later = (one_call(notes, "search_files", text=word) for word in words[:2])
    yield "a second search of 10,000 files / the first", later, first, "<= 0.1"


def export(folder: Path) -> Iterator[Row]:
    """The yardsticks are the libraries alone, on rows that are already in memory."""
    os.environ["AGENT_HOME"] = str(folder / "home")
    rows = [(datetime.date(2025, n % 12 + 1, n % 28 + 1), f"Shop {n % 500}", n, n / 8) for n in range(100_000)]

    def as_csv(path: Path) -> None:
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("day", "payee", "number", "amount"), *rows])

    def as_xlsx() -> None:
        with xlsxwriter.Workbook(folder / "bare.xlsx", {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)

    as_csv(table := folder / "rows.csv")
    with Agent(ScriptedModel([call("query_database", sql="SELECT * FROM rows"), "Done."]), workspace=table) as agent:
        thread = agent.ask("List them.").thread
        for kind, bare in (("csv", partial(as_csv, folder / "bare.csv")), ("xlsx", as_xlsx)):
            ours = partial(agent.export, thread, folder / f"out.{kind}", overwrite=True)
            yield (
                f"100,000 rows as {kind} / its library",
                min(timed(ours) for _ in "ab"),
                min(timed(bare) for _ in "ab"),
                "<= 2",
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, steps, concurrency, store, data, export)}
    print("| what | ours | yardstick | ratio | target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            for what, ours, yardstick, target in parts[name](Path(scratch)):
                print(f"| {what} | {ours:.3g} | {yardstick:.3g} | {ours / yardstick:.2f} | {target} |", flush=True)
