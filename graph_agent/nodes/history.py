"""The conversation as the model is shown it. Nothing here is stored."""

import json
from collections.abc import Iterator, Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from graph_agent import prompts
from graph_agent.state import Passage, Result, messages_added, question_index
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn, results_in
from graph_agent.working.respelling import respellings

SHORT = 1000  # a longer question brings material, whose dates are not for working


def examples(toolbox: Toolbox) -> Iterator[BaseMessage]:
    for number, example in enumerate(prompts.DATA_EXAMPLES if toolbox.has_data else prompts.EXAMPLES):
        if not toolbox.tools.keys() >= {example.needs, *(name for name, _, _ in example.calls)}:
            continue
        yield HumanMessage(
            prompts.with_passages(example.question, example.found) if example.found else example.question
        )
        if example.query:
            yield AIMessage(example.query[0])
            yield HumanMessage(prompts.query_result(example.query[1], is_ok=True))
        calls = {f"example{number}{at}": call for at, call in enumerate(example.calls)}
        if calls:
            yield AIMessage(
                "", tool_calls=[{"id": key, "name": name, "args": args} for key, (name, args, _) in calls.items()]
            )
        yield from (ToolMessage(result, tool_call_id=key, name=name) for key, (name, _, result) in calls.items())
        yield AIMessage(example.answer)


def _as_written(message: BaseMessage, written: dict[str, Result]) -> BaseMessage:
    """A query that came in a code block is shown as that, since a model writes what it sees that it wrote."""
    if isinstance(message, AIMessage) and message.tool_calls and (key := message.tool_calls[0]["id"]) in written:
        return AIMessage(written[str(key)]["written"])
    if isinstance(message, ToolMessage) and message.tool_call_id in written:
        query = written[message.tool_call_id]
        output = prompts.first_rows(message.text, query["data"]) if "data" in query else message.text
        return HumanMessage(prompts.query_result(output, is_ok=message.status == "success", term=query.get("term")))
    return message


def _respelled(message: BaseMessage) -> BaseMessage:
    is_short = isinstance(message, HumanMessage) and isinstance(message.content, str) and len(message.text) < SHORT
    plain = respellings(message.text) if is_short else {}
    return HumanMessage(prompts.with_respellings(message.text, plain)) if plain else message


def conversation(turn: Turn) -> list[BaseMessage]:
    """Each question with what its last attempt was shown and did, and without a stop that the user went on after."""
    steps = turn.state.get("steps", [])
    written = {result["id"]: result for result in results_in(steps) if "written" in result}
    said = map(_respelled, turn.messages) if turn.setup.toolbox.is_for_sums else turn.messages
    messages: list[BaseMessage | None] = [_as_written(message, written) for message in said]
    found, asked_at, reply = list[Passage](), 0, ""

    def show(view: int) -> None:
        passages = [passage for passage in found if passage.get("view", 0) == view]
        messages[asked_at] = HumanMessage(prompts.with_passages(turn.messages[asked_at].text, passages))

    for step, following in zip(steps, [*steps[1:], None], strict=False):
        if step["node"] == "execute" and step.get("passages"):
            found, asked_at = step["passages"], step["seen"] - 1
            show(0)
        elif step["node"] == "validate" and "view" in step.get("retry", {}):
            messages[asked_at : step["seen"]] = [None] * (step["seen"] - asked_at)
            show(step["retry"]["view"])
        elif step["node"] == "validate" and "left_out_rows" in step.get("checks", []) and step["seen"] < len(messages):
            messages[step["seen"]] = AIMessage(reply)  # or the model would copy code's remark into its next answer
        elif step["node"] == "model":
            reply = step["text"]
        elif step["outcome"] == "limit" and following and following["seen"] == step["seen"] + messages_added(step):
            messages[following["seen"] - 1] = None
    if turn.opinions:  # a solution that saw another's calls would only repeat its result
        set_aside = range(question_index(turn.messages) + 1, turn.restarts[-1]["seen"])
        messages = [message for at, message in enumerate(messages) if at not in set_aside]
    return [message for message in messages if message]


def in_words(messages: Sequence[BaseMessage]) -> Iterator[BaseMessage]:
    """For a model whose template cannot show calls and results: each as the JSON that it is to write itself."""
    for message in messages:
        if isinstance(message, ToolMessage):
            yield HumanMessage(prompts.result_in_words(message.name, message.text))
        elif isinstance(message, AIMessage):
            calls = [{"name": call["name"], "parameters": call["args"]} for call in message.tool_calls]
            reply = calls[0] if len(calls) == 1 else calls or {"answer": message.text}
            yield AIMessage(json.dumps(reply, ensure_ascii=False))
        else:
            yield message


def taking_turns(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Mistral's templates refuse a user's message after another, or after a result."""
    ordered: list[BaseMessage] = []
    for message in messages:
        before = ordered[-1].type if ordered and message.type == "human" else None
        if before == "human":
            message = HumanMessage(f"{ordered.pop().text}\n\n{message.text}")
        elif before == "tool":
            ordered.append(AIMessage(prompts.ACKNOWLEDGED))
        ordered.append(message)
    return ordered
