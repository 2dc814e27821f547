"""Getting a model into the embedded Ollama: a starter from Hugging Face, any other from Ollama's library."""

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

WEIGHTS = ["*.json", "*.safetensors", "*.txt"]
CONVERTED = "converted.gguf"
DISK_NEEDED = 2.5  # times the download: the files, Ollama's copy of them, and any quantized model


class Starter(NamedTuple):
    repository: str
    ready: tuple[str, str]  # the repository and name of a file that is quantized already
    quantization: str  # of the weights, where that file is not served
    prompt_file: str
    tool_prompt: Callable[[Path], str]  # in the publisher's words, which the model was trained on
    needs_gguf: bool = False  # Ollama runs the architecture but cannot convert it


def _find(pattern: str, path: Path) -> str:
    if not (match := re.search(pattern, path.read_text(encoding="utf-8"))):
        raise AgentError(f"The publisher has changed {path.name}. Upgrade graph-agent, or name another model with -m.")
    return match[1]


def _smollm2_tools(path: Path) -> str:
    prompt = _find(r'(?s)system_prompt = Template\("""(.*?)"""', path)
    return prompt.replace("{{ tools }}", "{{ json .Tools }}")


def _smollm3_tools(path: Path) -> str:
    before = json.loads(_find(r'xml_tool_string=(".*?")\)', path))
    after = json.loads(_find(r'xml_tool_string \+ (".*") -%}', path))
    return f"{before}{{{{ range .Tools }}}}{{{{ json .Function }}}}\n{{{{ end }}}}{after}"


STARTERS = {
    "smollm3:3b": Starter(
        "HuggingFaceTB/SmolLM3-3B",
        ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf"),
        "q4_K_M",
        "chat_template.jinja",
        _smollm3_tools,
        needs_gguf=True,
    ),
    "smollm2:1.7b": Starter(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf"),
        "q8_0",
        "README.md",
        _smollm2_tools,
    ),
}


def _download(repository: str, patterns: list[str], into: Path) -> None:
    from huggingface_hub import DryRunFileInfo, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    fetch = partial(snapshot_download, repository, allow_patterns=patterns, ignore_patterns="*/*", local_dir=into)
    with disable_progress_bars():  # a dry run asks each file for its size, which a mirror's listing may leave out
        size = sum(file.file_size or 0 for file in cast("list[DryRunFileInfo]", fetch(dry_run=True)))
    say(f"Downloading {repository} from Hugging Face: {size / 1e9:.1f} GB. Ctrl-C stops; running again resumes.")
    already = sum(path.stat().st_size for path in into.rglob("*") if path.is_file())
    if shutil.disk_usage(into).free + already < size * DISK_NEEDED:
        raise AgentError(f"Setting up needs {size * DISK_NEEDED / 1e9:.0f} GB free. Free some, or move AGENT_HOME.")
    fetch()


def _is_served(repository: str, file: str) -> bool:
    """A failure of the network is no reason to download three times as much."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        get_hf_file_metadata(hf_hub_url(repository, file))
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        return False
    return True


def _fetch_files(starter: Starter, weights: Path) -> None:
    if _is_served(*starter.ready):
        _download(starter.ready[0], [starter.ready[1]], weights)
        return
    say(f"{starter.ready[0]} is not served here, so the model is made from its full weights.")
    _download(starter.repository, WEIGHTS, weights)
    if starter.needs_gguf:
        from graph_agent.models.embedded.smollm3_gguf import write_gguf

        say("Converting the weights.")
        write_gguf(weights, weights / CONVERTED)


def _build(name: str, starter: Starter, client: ollama.Client, home: Path) -> None:
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    work = home / "downloads" / name.replace(":", "-")
    weights, template = work / "weights", work / "prompt.gotmpl"
    if not template.exists():  # written last, so it marks the weights as ready
        weights.mkdir(parents=True, exist_ok=True)
        prompt = starter.tool_prompt(Path(hf_hub_download(starter.repository, starter.prompt_file, local_dir=work)))
        _fetch_files(starter, weights)
        layout = (Path(__file__).parent / "templates" / f"{name.partition(':')[0]}.gotmpl").read_text(encoding="utf-8")
        template.write_text(layout.replace("TOOL_PROMPT", prompt), encoding="utf-8")

    options: dict[str, Any] = {"template": template.read_text(encoding="utf-8"), "parameters": {"stop": ["<|im_end|>"]}}
    if (weights / starter.ready[1]).exists():
        sources = [weights / starter.ready[1]]
    else:
        say(f"Quantizing to {starter.quantization}. This takes a few minutes, once.")
        options["quantize"] = starter.quantization
        sources = [*weights.glob("*.json"), *weights.glob("*.safetensors")]
        if starter.needs_gguf:
            for source in sources:
                source.unlink()
            sources = [weights / CONVERTED]
    blobs = home / "models" / "blobs"
    for _ in client.create(name, files={s.name: client.create_blob(s) for s in sources}, stream=True, **options):
        pass
    shutil.rmtree(work)
    manifests = "".join(path.read_text() for path in (home / "models" / "manifests").rglob("*") if path.is_file())
    for blob in blobs.glob("*"):  # the full-size copies, which no model refers to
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
