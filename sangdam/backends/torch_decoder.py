"""Decoders in torch: the CUDA path, and the reference that the CPU path is made from."""

from collections.abc import Generator, Sequence
from itertools import takewhile
from pathlib import Path

import torch
import transformers

from sangdam.backends.batching import Batcher
from sangdam.backends.torch_network import load_tokenizer
from sangdam.catalogue import Kind
from sangdam.decoder import BEAMS, TOP_K, output_limit, stop_tokens, unknown_token
from sangdam.errors import ModelUnavailable

BATCH = 32

_LOADERS = {"seq2seq": transformers.AutoModelForSeq2SeqLM, "causal": transformers.AutoModelForCausalLM}


class TorchEngine:
    def __init__(self, folder: Path, kind: Kind, device: str) -> None:
        self.model = _LOADERS[kind].from_pretrained(folder, dtype=_precision(device)).to(device).eval()
        self._device = device
        self._stops = stop_tokens(folder)
        self._unknown = unknown_token(load_tokenizer(folder))
        self._batched = Batcher(self._search_batch, len, BATCH)

    def search(self, inputs: Sequence[list[int]]) -> list[list[int]]:
        try:
            return self._batched(inputs)
        except torch.OutOfMemoryError as error:
            raise _out_of_memory() from error

    def sample(self, prompt: list[int], max_tokens: int, temperature: float) -> Generator[int, None, None]:
        # Each step runs when the caller asks for it, so there is no producer to stop or to wait for.
        state: dict[str, object] = {}
        unread = prompt
        for _ in range(max_tokens):
            try:
                token = self._next_token(unread, state, temperature)
            except torch.OutOfMemoryError as error:
                raise _out_of_memory() from error
            if token in self._stops:
                return
            yield token
            unread = [token]

    @torch.inference_mode()
    def _next_token(self, unread: list[int], state: dict[str, object], temperature: float) -> int:
        ids = torch.tensor([unread], device=self._device)
        output = self.model(ids, use_cache=True, logits_to_keep=1, **state)
        # The model takes its attention cache back under the name that it gives it.
        state.update({name: value for name, value in output.items() if name != "logits"})
        logits = output.logits[0, -1]
        if not temperature:
            return int(logits.argmax())
        best = logits.float().topk(min(TOP_K, len(logits)))
        return int(best.indices[torch.multinomial((best.values / temperature).softmax(0), 1)])

    @torch.inference_mode()
    def _search_batch(self, inputs: list[list[int]]) -> list[list[int]]:
        rows = [torch.tensor(ids, device=self._device) for ids in inputs]
        pad = torch.nn.utils.rnn.pad_sequence
        outputs = self.model.generate(
            pad(rows, batch_first=True, padding_value=self.model.config.pad_token_id),
            attention_mask=pad([torch.ones_like(row) for row in rows], batch_first=True),
            do_sample=False,
            num_beams=BEAMS,
            early_stopping=True,
            max_new_tokens=max(map(output_limit, inputs)),
            suppress_tokens=None if self._unknown is None else [self._unknown],
        )
        return [list(takewhile(lambda token: token not in self._stops, row[1:])) for row in outputs.tolist()]


def _precision(device: str) -> torch.dtype:
    if device != "cuda":
        return torch.float32
    # Decoders' activations can overflow float16, so it is only for cards that have nothing better.
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16


def _out_of_memory() -> ModelUnavailable:
    return ModelUnavailable(
        "The GPU is out of memory. Try again shortly.",
        korean="GPU 메모리가 부족합니다. 잠시 후 다시 시도해 주세요.",
    )
