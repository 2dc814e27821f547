"""Getting a starter model, from a fake hub into a fake Ollama."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import gguf
import numpy as np
import pytest
from safetensors.numpy import save

from graph_agent import AgentError
from graph_agent.models.embedded import starters

COMMIT = "a" * 40
QUERIES = np.arange(64, dtype=np.float32).reshape(8, 8)
SIZES = {
    "num_hidden_layers": 1,
    "max_position_embeddings": 16,
    "hidden_size": 8,
    "intermediate_size": 8,
    "vocab_size": 3,
}
REST = {"num_attention_heads": 2, "num_key_value_heads": 1, "rope_theta": 1e4, "rms_norm_eps": 1e-6}
TOKENIZER = {
    "model": {"vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]},
    "added_tokens": [{"id": 2, "content": "<e>", "special": True}],
}
FULL = {
    "chat_template.jinja": b'xml_tool_string="Tools: ")\nxml_tool_string + "Call them." -%}',
    "config.json": json.dumps(SIZES | REST | {"bos_token_id": 2, "eos_token_id": 2}).encode(),
    "tokenizer.json": json.dumps(TOKENIZER).encode(),
    "model.safetensors": save({"model.layers.0.self_attn.q_proj.weight": QUERIES, "model.norm.weight": QUERIES[0]}),
}
READY = {"SmolLM3-Q4_K_M.gguf": b"quantized", "SmolLM3-f16.gguf": b"far larger"}


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_HEAD(self):
        path = self.path.partition("?")[0].removeprefix("/api/models").strip("/").split("/")
        files, body = self.server.repositories.get("/".join(path[:2])), None
        if files and path[2:3] == ["resolve"]:
            body = files.get(path[-1])
        elif files and path[2:3] == ["tree"]:
            body = json.dumps(
                [{"type": "file", "path": n, "size": len(c), "oid": COMMIT} for n, c in files.items()]
            ).encode()
        elif files:
            body = json.dumps(
                {"id": "x/y", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
            ).encode()
        self.send_response(404 if body is None else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        return body or b""

    def do_GET(self):
        self.server.fetched.append(self.path.rpartition("/")[2])
        self.wfile.write(self.do_HEAD())


@pytest.fixture
def hub(monkeypatch, tmp_path):
    from huggingface_hub import constants, hf_api

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repositories, server.fetched = {"HuggingFaceTB/SmolLM3-3B": FULL}, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        yield server
        server.shutdown()


def build(home):
    """What Ollama was told to create, with the content of each file."""
    created = {}
    client = SimpleNamespace(
        create_blob=lambda path: path.read_bytes(), create=lambda name, **options: created.update(options) or []
    )
    starters._build("smollm3:3b", starters.STARTERS["smollm3:3b"], client, home)
    return created


def test_ready_file_is_taken_as_it_is(hub, tmp_path, capsys):
    hub.repositories["ggml-org/SmolLM3-3B-GGUF"] = READY
    created = build(tmp_path)
    assert (created["files"], "quantize" in created) == ({"SmolLM3-Q4_K_M.gguf": b"quantized"}, False)
    assert ("Call them." in created["template"], "GB" in capsys.readouterr().err) == (True, True)
    assert not {"model.safetensors", "SmolLM3-f16.gguf"} & set(hub.fetched)


def test_weights_are_converted_where_no_ready_file_is_served(hub, tmp_path):
    created = build(tmp_path)
    (tmp_path / "made.gguf").write_bytes(created["files"]["converted.gguf"])
    tensors = {tensor.name: tensor.data for tensor in gguf.GGUFReader(tmp_path / "made.gguf").tensors}
    assert (created["quantize"], tensors["output_norm.weight"].tolist()) == ("q4_K_M", QUERIES[0].tolist())
    assert tensors["blk.0.attn_q.weight"].tolist() == QUERIES[[0, 2, 1, 3, 4, 6, 5, 7]].tolist()
    assert not list((tmp_path / "downloads").iterdir())


def test_space_is_needed_before_the_download(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(AgentError, match="GB free"):
        build(tmp_path)
    assert "model.safetensors" not in hub.fetched
