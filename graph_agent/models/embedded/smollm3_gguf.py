"""SmolLM3's published weights as a GGUF file, a tensor at a time so that a laptop's memory is enough."""

import json
import math
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import safe_open


def _describe_model(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tokenizer(out: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = (
            added["content"],
            gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED,
        )
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("llama-bpe")
    out.add_token_list([tokens[number][0] for number in range(config["vocab_size"])])
    out.add_token_types([tokens[number][1] for number in range(config["vocab_size"])])
    out.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)


def _dtype(dimensions: int) -> np.dtype[Any]:
    return np.dtype(np.float32 if dimensions == 1 else np.float16)


def write_gguf(weights: Path, target: Path) -> None:
    config, tokenizer = (json.loads((weights / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    out = gguf.GGUFWriter(target, "smollm3")
    _describe_model(out, config)
    _describe_tokenizer(out, config, tokenizer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    shards: list[Any] = [safe_open(shard, "numpy") for shard in sorted(weights.glob("*.safetensors"))]
    tensors = [(shard, name) for shard in shards for name in shard.keys()]  # noqa: SIM118  (not a dict)
    for shard, name in tensors:
        shape = shard.get_slice(name).get_shape()
        dtype = _dtype(len(shape))
        out.add_tensor_info(str(names.get_name(name, [".weight"])), shape, dtype, math.prod(shape) * dtype.itemsize)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_ti_data_to_file()

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard, name in tensors:
        tensor = shard.get_tensor(name)
        if count := heads.get(name.split(".")[-2]):  # GGUF interleaves the two rotary halves
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        out.write_tensor_data(tensor.astype(_dtype(tensor.ndim)))
    out.close()
