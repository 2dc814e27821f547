"""The graph on a scripted model: routes, limits, and what validate sends back."""

import asyncio
import subprocess
import sys
import threading

import pytest
from langchain_core.messages import AIMessage, RemoveMessage
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from rig import said

from graph_agent import Agent, AgentError, build_graph
from graph_agent.testing import ScriptedModel, call

STOPPED = "Stopped: reached the maximum number of iterations."


def calculate(expression):
    return call("calculator", expression=expression)


def ask(question, *replies, **options):
    model = ScriptedModel(replies)
    return Agent(model, **options).ask(question), model


def test_right_call_and_right_answer_cost_two_model_calls():
    result, _ = ask("What is 1234 * 5?", calculate("1234*5"), "1234 * 5 = 6,170.")
    assert (result.answer, result.stop_reason) == ("1234 * 5 = 6,170.", "final_answer")
    assert (result.iterations, result.unverified, result.notes) == (2, [], [])


def test_several_calls_all_run_and_return_in_order():
    result, model = ask("Sums", [calculate("1+1"), call("run_shell"), calculate("1/0"), calculate("2+2")], "Done.")
    assert [entry["status"] for entry in result.trace] == ["ok", "invalid", "failed", "ok"]
    outputs = [message.text[:19] for message in model.requests[1][-4:]]
    assert outputs == ["2", "Error: Unknown tool", "Error: tool failed:", "4"]


@pytest.mark.parametrize(
    "replies", [[calculate("1+1")] * 9, [calculate(f"1+{n}") for n in range(9)], [call("nope")] * 9]
)
def test_looping_model_stops_cleanly_at_the_limit(replies):
    result, _ = ask("Loop", *replies, max_iterations=3)
    assert (result.iterations, len(result.trace), result.answer) == (3, 3, STOPPED)
    assert result.stop_reason == "max_iterations"


def test_job_that_meets_the_limit_while_making_progress_says_what_was_done_and_goes_on():
    model = ScriptedModel([*(calculate(f"{n}+{n}") for n in range(1, 4)), "Done."])
    agent = Agent(model, max_iterations=2)
    stopped = agent.ask("Count on", "t")
    assert (stopped.stop_reason, "2+2" in stopped.notes[0]) == ("max_iterations", True)
    result = agent.resume("t")
    assert (result.answer, len(result.trace), result.notes, STOPPED in str(model.requests)) == ("Done.", 3, [], False)


def test_empty_replies_stop_at_the_limit_too():
    assert ask("Hi", *[""] * 5)[0].answer == STOPPED


def test_read_is_repeated_after_something_changed():
    lamp = ["off"]

    def look() -> str:
        """Look."""
        return lamp[0]

    def switch() -> None:
        """Switch."""
        lamp[0] = "on"

    result, _ = ask("Light?", call("look"), call("switch"), call("look"), "On.", tools=[look, switch])
    assert [entry["output"] for entry in result.trace][::2] == ["off", "on"]


@pytest.mark.parametrize(
    "first",
    [
        "Now let's calculate the product.",
        "I'll use the calculator tool:",
        "You can use the calculator tool for that.",
        "I don't have access to a calculator.",
        "The function cannot be used to answer this question.",
        "The tools provided don't address your request.",
        "It is 43.",
        '{"name": "multiply", "description": "Multiplies", "parameters": {}}',
    ],
)
def test_non_answer_is_sent_back_and_stays_out_of_the_conversation(first):
    result, model = ask("What is 6 times 7?", first, calculate("6*7"), "It is 42.")
    assert (result.answer, result.unverified) == ("It is 42.", [])
    assert said(model.requests[-1]) == ["What is 6 times 7?", "", "42"]


def test_miscopied_result_is_sent_back_once_then_marked():
    result, model = ask("3^17?", calculate("3^17"), "12,914,016,3", "129,140,136")
    assert "129140163" in model.requests[-1][-1].text
    assert (result.iterations, result.unverified) == (3, ["129,140,136"])


def test_reply_cut_off_twice_is_given_with_a_note():
    cut = AIMessage("Once upon a", response_metadata={"done_reason": "length"})
    result, _ = ask("A long story", cut, cut)
    assert result.answer == "Once upon a"
    assert "cut off" in result.notes[0]


def test_tool_that_hangs_or_exits_is_an_error_result():
    release = threading.Event()
    hang = StructuredTool.from_function(
        lambda: release.wait(), name="hang", description=".", metadata={"timeout": 0.05}
    )
    leave = StructuredTool.from_function(lambda: sys.exit(3), name="leave", description=".")
    result, _ = ask("Go", [call("hang"), call("leave")], "Both failed.", tools=[hang, leave])
    release.set()
    assert [entry["output"][:18] for entry in result.trace] == ["Error: tool failed"] * 2


@pytest.mark.parametrize("value", [10**30, float("nan"), "\ud800", [[[]]], None])
def test_odd_argument_never_breaks_the_store(value):
    result, _ = ask("Go", call("calculator", expression=value), "No.", store="threads.sqlite")
    assert result.trace[0]["status"] == "invalid"


def test_old_turns_are_trimmed_in_the_request_only_and_it_is_said(ollama):
    agent = Agent(context=2048)
    results = [agent.ask("word " * 100, "t") for _ in range(9)]
    assert not results[0].notes
    assert "left out" in results[-1].notes[0]
    assert "left out" in ollama.requests[-1]["messages"][1]["content"]
    assert len(ollama.requests[-1]["messages"]) < 12
    assert len(agent.history("t")) == 18


def test_long_tool_output_is_shortened_and_it_is_said(ollama):
    from fake_ollama import calls

    def dump() -> str:
        """Dump."""
        return "line\n" * 30_000

    ollama.script(calls(("dump", {})), "Many lines.")
    result = Agent(tools=[dump]).ask("Dump it")
    assert "characters left out" in ollama.requests[1]["messages"][-1]["content"]
    assert (len(result.trace[0]["output"]), len(result.notes)) == (150_000, 1)


def test_question_that_cannot_fit_is_refused_and_does_not_spoil_the_thread(ollama):
    agent = Agent()
    agent.ask("My name is Kim.", "t")
    with pytest.raises(AgentError, match=r"too long.*--context"):
        agent.ask("word " * 50_000, "t")
    assert agent.ask("Still there?", "t").answer == "Hello."
    assert "Kim" in said(ollama.requests[-1]["messages"])[0]


def test_bare_graph_counts_each_turn_afresh_and_takes_history_sent_again():
    model = ScriptedModel([calculate("1+1"), "2", calculate("1+1"), "2"])
    graph, config = (
        build_graph(model, checkpointer=InMemorySaver(), max_iterations=2),
        {"configurable": {"thread_id": "t"}},
    )
    first = graph.invoke({"messages": [{"role": "user", "content": "1+1?"}]}, config)
    second = graph.invoke({"messages": [*first["messages"], ("user", "Again")]}, config)
    assert [message.text for message in second["messages"]] == ["1+1?", "", "2", "2", "Again", "", "2", "2"]


def test_bare_graph_speaks_the_human_in_the_loop_payload():
    model = ScriptedModel([calculate("1+1"), "No."])
    graph, config = (
        build_graph(model, checkpointer=InMemorySaver(), ask_before=["all"]),
        {"configurable": {"thread_id": "t"}},
    )
    request = graph.invoke({"messages": [("user", "1+1?")]}, config)["__interrupt__"][0].value
    assert request["action_requests"][0]["args"] == {"expression": "1+1"}
    assert request["review_configs"] == [
        {"action_name": "calculator", "allowed_decisions": ["approve", "edit", "reject"]}
    ]
    for not_a_decision in ("yes", True, {"decisions": [{"type": "ok"}]}):
        assert "__interrupt__" in graph.invoke(Command(resume=not_a_decision), config)
    edit = {"type": "edit", "edited_action": {"name": "calculator", "args": {"expression": 5}}}
    assert graph.invoke(Command(resume={"decisions": [edit]}), config)["messages"][2].text.startswith("Error: Argument")


def test_concurrent_async_runs_keep_their_own_state(ollama):
    from fake_ollama import calls

    async def double(number: int) -> int:
        """Double it."""
        return number * 2

    def reply(request):
        last = request["messages"][-1]
        return last["content"] if last["role"] == "tool" else calls(("double", {"number": int(last["content"])}))

    async def run_all():
        graph = build_graph(tools=[double])
        return await asyncio.gather(*(graph.ainvoke({"messages": [("user", str(n))]}) for n in range(20)))

    ollama.script(reply)
    assert [state["messages"][-1].text for state in asyncio.run(run_all())] == [str(n * 2) for n in range(20)]


def test_help_does_not_import_langgraph():
    code = "import sys, graph_agent.cli as cli; cli.run(['--nope']); print([m for m in sys.modules if 'lang' in m])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_removing_a_message_is_refused_and_the_thread_still_opens():
    graph = build_graph(ScriptedModel(["Hi.", "Bye."]), checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "t"}}
    removal = {"messages": [RemoveMessage(graph.invoke({"messages": [("user", "Hello")]}, config)["messages"][-1].id)]}
    with pytest.raises(AgentError, match="cannot be removed"):
        graph.update_state(config, removal)
    with pytest.raises(AgentError, match="cannot be removed"):
        graph.invoke(removal, config)
    assert len(graph.get_state(config).values["messages"]) == 2
    state = graph.invoke({"messages": [("user", "Goodbye")]}, config)
    assert [message.text for message in state["messages"]] == ["Hello", "Hi.", "Goodbye", "Bye."]
