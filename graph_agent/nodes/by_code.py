"""The replies that need no model: to a query that the user wrote, and to "chart it"."""

import re

from graph_agent import prompts
from graph_agent.turn import Turn

CHART_IT = re.compile(
    r"\W*(please |can you |now )*(chart|plot|graph|draw)( (it|that|this|them|those))?( please)?\W*", re.IGNORECASE
)


def reply_by_code(turn: Turn) -> str | None:
    is_own = prompts.is_own_query(turn.question)
    earlier = next(turn.earlier_turns(), None) if CHART_IT.fullmatch(turn.question) else None
    before = [result["args"]["sql"] for result in earlier.queries if "reading" in result] if earlier else []
    if not turn.setup.toolbox.query_tool or not (is_own or before):
        return None
    if not turn.results:
        return turn.question if is_own else prompts.own_query(before[-1])
    last = turn.results[-1]
    if last["status"] != "ok" or "data" not in last:
        return last["output"]
    return prompts.rows_as_answer(last["data"]) if is_own else prompts.CHARTED
