"""Scores, by kind of task, as data and as a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graph_agent.evaluation.scoring import Score, Transcript, score
from graph_agent.views.text import one_line

HEADINGS = ["right", "95% interval", "wrong, unmarked", "false alarms", "calls", "tokens in/out", "seconds", "s/right"]


def _cells(row: Score) -> list[str]:
    low, high = row["interval"]
    return [
        f"{row['right']}/{row['tasks']}",
        f"{low:.0%}-{high:.0%}",
        f"{row['wrong_unmarked']} of {row['tasks'] - row['right']}",
        str(row["false_alarms"]),
        str(row["model_calls"]),
        f"{row['input_tokens']}/{row['output_tokens']}",
        f"{row['seconds']:.0f}",
        "-" if row["seconds_per_right"] is None else str(row["seconds_per_right"]),
    ]


def table(title: str, scores: Mapping[str, Score]) -> str:
    """Aligned for a terminal, and valid Markdown."""
    rows = [[title, *HEADINGS], *([one_line(name), *_cells(row)] for name, row in scores.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


@dataclass(frozen=True, repr=False)
class Report:
    transcripts: list[Transcript]

    def to_dict(self) -> dict[str, Any]:
        kinds = dict.fromkeys(transcript["task"]["kind"] for transcript in self.transcripts)
        return {
            "total": score(self.transcripts),
            "kinds": {kind: score([t for t in self.transcripts if t["task"]["kind"] == kind]) for kind in kinds},
            "wrong": [transcript["task"]["id"] for transcript in self.transcripts if not transcript["right"]],
        }

    def _scores(self) -> dict[str, Score]:
        scores = self.to_dict()
        return {**scores["kinds"], "(all)": scores["total"]}

    def __repr__(self) -> str:
        return table("kind", self._scores())

    def _repr_html_(self) -> str:
        from graph_agent.views.html import render

        rows = [[kind, *_cells(row)] for kind, row in self._scores().items()]
        return render("table.html", headings=["kind", *HEADINGS], rows=rows)
