"""The tools that read the user's folder, and the look at it that comes before the model's first reply."""

from itertools import islice
from typing import Annotated

from langchain_core.tools import BaseTool
from pydantic import AfterValidator, Field

from graph_agent.data.documents.index import LOGS, Findings, Hit, Index
from graph_agent.data.documents.text import encoding_doubts, page_at, text_of
from graph_agent.data.workspace import Workspace
from graph_agent.files import stamp_of
from graph_agent.parsing.words import stems
from graph_agent.state import Facts, Rows
from graph_agent.tools.base import Found, read_only_tool

PAGE_CHARACTERS = 4000
MAX_LISTED = 200
MAX_PASSAGES = 4
MAX_NAMED = 8
INDEX_SECONDS = 1800
BRIEFING = "The user has opened a folder, and you can search and read its files."


def _some(items: list[str]) -> str:
    return "; ".join(items[:MAX_NAMED]) + (f"; and {len(items) - MAX_NAMED} more" if items[MAX_NAMED:] else "")


def _shown(hit: Hit, text: str) -> str:
    """In a log, the lines around a match have nothing to do with it."""
    numbered = enumerate(hit.text.split("\n"), hit.line) if hit.name.lower().endswith(LOGS) else ()
    matching = [f"{hit.name}:{at}: {line.strip()}" for at, line in numbered if stems(line) & stems(text)]
    return "\n".join(matching[:3]) or f"{hit.name}:{hit.line}: {hit.text.strip()}"


def _report(findings: Findings, text: str) -> str:
    counts = _some([f"{count} in {name}" for name, count in findings.lines.most_common()])
    if findings.lines:
        lines = [f"{findings.lines.total()} line(s) match in all ({counts}). The best passages:"]
    else:
        lines = [
            "No line has all of these words." if findings.hits else "No line matches. Try other words, or list_files."
        ]
    lines += [_shown(hit, text) for hit in findings.hits]
    if findings.skipped:
        lines.append(f"Not searched: {_some([f'{name} ({cause})' for name, cause in findings.skipped.items()])}")
    return "\n\n".join(lines)


def _page(text: str, path: str, page: int) -> str:
    pages = max(1, -(-len(text) // PAGE_CHARACTERS))
    if page == -1:
        return text if pages == 1 else f"{text[-PAGE_CHARACTERS:]}\n[the end of the file]"
    if not 1 <= page <= pages:
        raise ValueError(f"{path!r} has pages 1 to {pages}, and -1 is its end.")
    more = f"; read on with page={page + 1}, or the end with page=-1" if page < pages else ""
    footer = f"\n[page {page} of {pages}{more}]" if pages > 1 else ""
    return text[(page - 1) * PAGE_CHARACTERS : page * PAGE_CHARACTERS] + footer


def _read_from(workspace: Workspace, texts: list[tuple[str, str]]) -> Facts:
    """Each text comes after its file's name."""
    paths = {name: workspace.root / name for name, _ in texts}
    facts = Facts(sources=[*paths], stamps={str(path): stamp_of(path) for path in paths.values()})
    if doubts := [doubt for name, text in texts for doubt in encoding_doubts(paths[name], name, text)]:
        facts["notes"] = list(dict.fromkeys(doubts))
    return facts


def reading_tools(workspace: Workspace) -> list[BaseTool]:
    index, inside = Index(workspace), AfterValidator(workspace.inside)

    def list_files(path: Annotated[str, inside] = ".") -> str:
        """List the files in the user's folder."""
        names = list(islice(workspace.files(path), MAX_LISTED + 1))
        capped = f"\n[only the first {MAX_LISTED} are shown]" if names[MAX_LISTED:] else ""
        return "\n".join(names[:MAX_LISTED] or ["There are no files."]) + capped

    def search_files(text: Annotated[str, Field(min_length=1)], path: Annotated[str, inside] = ".") -> Found:
        """Search the user's notes, documents and logs for words, and count the lines that have them."""
        next(workspace.files(path), None)  # refuses a folder that is not there
        findings = index.search(text, workspace.name_of(workspace.locate(path)), MAX_PASSAGES)
        facts = _read_from(workspace, [(hit.name, hit.text) for hit in findings.hits])
        rows = [[hit.name, hit.page, hit.text.strip()] for hit in findings.hits]
        facts["data"] = Rows(columns=["file", "page", "passage"], rows=rows, complete=True)
        facts["also"] = [str(count) for count in (findings.lines.total(), *findings.lines.values())]
        return Found(_report(findings, text), facts)

    def read_file(path: Annotated[str, inside], page: int = 1) -> Found:
        """Read a text, PDF or Word file of the user's. Page -1 is its end."""
        file = workspace.existing(path)
        try:
            text = text_of(file)
        except ValueError as error:
            raise ValueError(f"{path!r} {error}.") from None
        name, shown = workspace.name_of(file), _page(text, path, page)
        start = max(0, len(text) - PAGE_CHARACTERS) if page == -1 else (page - 1) * PAGE_CHARACTERS
        parts = enumerate(text[start : start + PAGE_CHARACTERS].split("\f"), page_at(name, text, start))
        facts = _read_from(workspace, [(name, shown)])
        rows = [[name, number if page_at(name, text, 0) else 0, part] for number, part in parts]
        facts["data"] = Rows(columns=["file", "page", "passage"], rows=rows, complete=len(text) <= PAGE_CHARACTERS)
        return Found(shown.replace("\f", "\n"), facts)

    return [
        read_only_tool(list_files),
        read_only_tool(search_files, timeout=INDEX_SECONDS, briefing=BRIEFING),
        read_only_tool(read_file, timeout=INDEX_SECONDS),
    ]
