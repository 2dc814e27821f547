"""The conversation as the model is shown it. Nothing here is stored."""

import json
from collections.abc import Iterator, Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from graph_agent import prompts
from graph_agent.state import messages_added
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn


def examples(toolbox: Toolbox) -> Iterator[BaseMessage]:
    for number, example in enumerate(prompts.DATA_EXAMPLES if toolbox.has_data else prompts.EXAMPLES):
        if not toolbox.tools.keys() >= {example.needs, *(name for name, _, _ in example.calls)}:
            continue
        found = [example.found] if example.found else []
        yield HumanMessage(prompts.with_passages(example.question, found) if found else example.question)
        calls = {f"example{number}{at}": call for at, call in enumerate(example.calls)}
        if calls:
            yield AIMessage(
                "", tool_calls=[{"id": key, "name": name, "args": args} for key, (name, args, _) in calls.items()]
            )
        yield from (ToolMessage(result, tool_call_id=key, name=name) for key, (name, _, result) in calls.items())
        yield AIMessage(example.answer)


def conversation(turn: Turn) -> list[BaseMessage]:
    """Each question with what was looked up for it, and without a stop that the user went on after."""
    messages: list[BaseMessage] = [*turn.messages]
    steps = turn.state.get("steps", [])
    for step, following in reversed([*zip(steps, [*steps[1:], None], strict=False)]):
        if step["node"] == "execute" and step.get("passages"):
            question = messages[step["seen"] - 1].text
            messages[step["seen"] - 1] = HumanMessage(prompts.with_passages(question, step["passages"]))
        elif step["outcome"] == "limit" and following and following["seen"] == step["seen"] + messages_added(step):
            del messages[following["seen"] - 1]
    return messages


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
