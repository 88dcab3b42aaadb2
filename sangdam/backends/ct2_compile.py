"""Compile a decoder to int8 for CTranslate2, and check it against torch on this machine."""

from pathlib import Path
from statistics import fmean

import torch
from ctranslate2.converters import TransformersConverter

from sangdam.backends.ct2_decoder import Ct2Engine
from sangdam.backends.torch_decoder import TorchEngine
from sangdam.backends.torch_network import load_tokenizer
from sangdam.catalogue import Kind

MOST_DRIFT = 1.0  # mean change in a token's log probability; rounding stays far below, overflow far above
_PROBE = (
    "Last week I ordered a kettle from a small shop in Berlin. It arrived on Monday, but the lid was "
    "broken, so I wrote to the shop and asked them to send me a new one as soon as they could."
)


def compile_model(source: Path, kind: Kind, target: Path) -> None:
    tokenizer = load_tokenizer(source)
    converter = TransformersConverter(str(source))
    converter.convert(str(target), quantization="int8_float32", force=True)
    if drift(source, kind, target, tokenizer.encode(_PROBE).ids) > MOST_DRIFT:
        converter.convert(str(target), quantization="float32", force=True)  # slower, but right
    tokenizer.save(str(target / "tokenizer.json"))


@torch.inference_mode()
def drift(source: Path, kind: Kind, compiled: Path, ids: list[int]) -> float:
    """How differently torch and the compiled model score the same tokens."""
    reference, engine = TorchEngine(source, kind, "cpu").model, Ct2Engine(compiled, kind, [], threads=1)
    row, tokens = torch.tensor([ids]), engine.tokens(ids)
    if kind == "seq2seq":
        logits, scored = reference(row, labels=row).logits[0], row[0]
        [result] = engine.model.score_batch([tokens], [tokens[:-1]])  # it adds the end token itself
    else:
        logits, scored = reference(row).logits[0, :-1], row[0, 1:]
        [result] = engine.model.score_batch([tokens])
    exact = -torch.nn.functional.cross_entropy(logits, scored, reduction="none")
    return fmean(abs(ours - theirs) for ours, theirs in zip(result.log_probs, exact.tolist(), strict=True))
