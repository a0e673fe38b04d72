"""Turns a BERT-family checkpoint into an int8 CTranslate2 model, without PyTorch.

Run as `python -m kenner.encoders.convert SOURCE TARGET`: it peaks near 1 GB, which a server should not keep.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file

Weights = dict[str, np.ndarray]


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = {
        name.removeprefix("bert.").removeprefix("roberta."): value
        for name, value in load_file(source / "model.safetensors").items()
    }
    spec = transformer_spec.TransformerEncoderModelSpec(_encoder(config, weights))
    # Kenner passes token ids, so the names only have to be distinct.
    spec.register_vocabulary([str(n) for n in range(config["vocab_size"])])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    # Loaded, the names of a multilingual vocabulary would take 30 MB.
    (target / "vocabulary.json").write_text('["0"]', encoding="ascii")
    head: dict[str, Any] = {name: value for name, value in weights.items() if name.startswith(("classifier", "pooler"))}
    np.savez(target / "head.npz", labels=np.array(list(config.get("id2label", {}).values()), dtype=str), **head)


def _encoder(config: dict[str, Any], weights: Weights) -> Any:
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    # RoBERTa counts positions from after its padding index.
    first = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first:]
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for n, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{n}"
        projections = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        _fill_linear(layer.self_attention.linear[0], weights, *projections)
        _fill_linear(layer.self_attention.linear[1], weights, f"{at}.attention.output.dense")
        _fill_norm(layer.self_attention.layer_norm, weights, f"{at}.attention.output.LayerNorm")
        _fill_linear(layer.ffn.linear_0, weights, f"{at}.intermediate.dense")
        _fill_linear(layer.ffn.linear_1, weights, f"{at}.output.dense")
        _fill_norm(layer.ffn.layer_norm, weights, f"{at}.output.LayerNorm")
    return encoder


def _fill_linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
