"""Getting a model into the embedded Ollama: a starter from its publisher's weights, any other from Ollama's library."""

import json
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import ollama
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from graph_agent.errors import AgentError
from graph_agent.models.embedded.home import say
from graph_agent.models.server import client_options

FILES = ["*.json", "*.safetensors", "*.txt", "README.md", "*.jinja"]
DISK_NEEDED = 2.5  # times the download: the weights, Ollama's copy of them, and the quantized model


class Starter(NamedTuple):
    repository: str
    quantization: str
    tool_prompt: Callable[[Path], str]  # in the publisher's words, which the model was trained on
    needs_gguf: bool = False  # Ollama runs the architecture but cannot convert it


def _find(pattern: str, path: Path) -> str:
    if not (match := re.search(pattern, path.read_text(encoding="utf-8"))):
        raise AgentError(f"The publisher has changed {path.name}. Upgrade graph-agent, or name another model with -m.")
    return match[1]


def _smollm2_tools(weights: Path) -> str:
    prompt = _find(r'(?s)system_prompt = Template\("""(.*?)"""', weights / "README.md")
    return prompt.replace("{{ tools }}", "{{ json .Tools }}")


def _smollm3_tools(weights: Path) -> str:
    before = json.loads(_find(r'xml_tool_string=(".*?")\)', weights / "chat_template.jinja"))
    after = json.loads(_find(r'xml_tool_string \+ (".*") -%}', weights / "chat_template.jinja"))
    return f"{before}{{{{ range .Tools }}}}{{{{ json .Function }}}}\n{{{{ end }}}}{after}"


STARTERS = {
    "smollm3:3b": Starter("HuggingFaceTB/SmolLM3-3B", "q4_K_M", _smollm3_tools, needs_gguf=True),
    "smollm2:1.7b": Starter("HuggingFaceTB/SmolLM2-1.7B-Instruct", "q8_0", _smollm2_tools),
}


def _download(starter: Starter, weights: Path) -> None:
    from huggingface_hub import DryRunFileInfo, constants, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    constants.HF_HUB_DISABLE_TELEMETRY = True
    fetch = partial(
        snapshot_download, starter.repository, allow_patterns=FILES, ignore_patterns="*/*", local_dir=weights
    )
    with disable_progress_bars():  # a dry run asks each file for its size, which a mirror's listing may leave out
        size = sum(file.file_size or 0 for file in cast("list[DryRunFileInfo]", fetch(dry_run=True)))
    say(
        f"Downloading {starter.repository} from Hugging Face: {size / 1e9:.1f} GB. Ctrl-C stops; running again resumes."
    )
    already = sum(path.stat().st_size for path in weights.rglob("*") if path.is_file())
    if shutil.disk_usage(weights).free + already < size * DISK_NEEDED:
        raise AgentError(f"Setting up needs {size * DISK_NEEDED / 1e9:.0f} GB free. Free some, or move AGENT_HOME.")
    fetch()


def _build(name: str, starter: Starter, client: ollama.Client, home: Path) -> None:
    work = home / "downloads" / name.replace(":", "-")
    weights, converted, template = work / "weights", work / "model.gguf", work / "template"
    if not template.exists():  # written last, so it marks the weights as ready
        weights.mkdir(parents=True, exist_ok=True)
        _download(starter, weights)
        if starter.needs_gguf:
            from graph_agent.models.embedded.smollm3_gguf import write_gguf

            say("Converting the weights.")
            write_gguf(weights, converted)
        layout = (Path(__file__).parent / "templates" / f"{name.partition(':')[0]}.gotmpl").read_text(encoding="utf-8")
        template.write_text(layout.replace("TOOL_PROMPT", starter.tool_prompt(weights)), encoding="utf-8")
    if starter.needs_gguf:
        shutil.rmtree(weights, ignore_errors=True)

    say(f"Quantizing to {starter.quantization}. This takes a few minutes, once.")
    sources = [converted] if starter.needs_gguf else [*weights.glob("*.json"), *weights.glob("*.safetensors")]
    blobs = home / "models" / "blobs"
    files = {source.name: client.create_blob(source) for source in sources}
    options: dict[str, Any] = {"template": template.read_text(encoding="utf-8"), "parameters": {"stop": ["<|im_end|>"]}}
    for _ in client.create(name, files=files, quantize=starter.quantization, stream=True, **options):
        pass
    shutil.rmtree(work)
    manifests = "".join(path.read_text() for path in (home / "models" / "manifests").rglob("*") if path.is_file())
    for blob in blobs.iterdir():  # the full-size copies, which no model refers to
        if blob.name.replace("-", ":") not in manifests and "partial" not in blob.name:
            blob.unlink()


def _pull(name: str, client: ollama.Client) -> None:
    bars = {}
    with Progress(
        TextColumn(name, markup=False), BarColumn(), DownloadColumn(), console=Console(stderr=True)
    ) as progress:
        for part in client.pull(name, stream=True):
            if part.digest and part.total and part.total > 10**7:
                if part.digest not in bars:
                    say(f"Downloading {name}: {part.total / 1e9:.1f} GB. Ctrl-C stops; running again resumes.")
                    bars[part.digest] = progress.add_task(name, total=part.total)
                progress.update(bars[part.digest], completed=part.completed or 0)


def fetch_model(name: str, url: str, home: Path) -> None:
    with ollama.Client(url, **client_options(url) | {"timeout": None}) as client:
        if name in STARTERS:
            _build(name, STARTERS[name], client, home)
        else:
            _pull(name, client)
