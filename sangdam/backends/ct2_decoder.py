"""Decoders on a CPU, through CTranslate2."""

import json
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from threading import BoundedSemaphore

import ctranslate2

from sangdam.catalogue import Kind
from sangdam.decoder import BEAMS, TOP_K, output_limit
from sangdam.errors import Busy

BATCH = 16
PATIENCE = 30  # seconds that a prompt waits for a free worker


class Ct2Engine:
    """int8 scales are taken row by row here, so a batch neighbour does not change an answer."""

    def __init__(self, compiled: Path, kind: Kind, stops: list[int], threads: int) -> None:
        each = min(threads, 4)  # one small model cannot keep more busy
        workers = threads // each
        load = ctranslate2.Translator if kind == "seq2seq" else ctranslate2.Generator
        # A bounded queue would block its callers when full.
        self.model = load(str(compiled), inter_threads=workers, intra_threads=each, max_queued_batches=-1)
        self._free_workers = BoundedSemaphore(workers)
        self._stops = stops
        self._vocabulary: list[str] = json.loads(next(compiled.glob("*vocabulary.json")).read_bytes())
        self._ids = {token: number for number, token in enumerate(self._vocabulary)}

    def tokens(self, ids: Sequence[int]) -> list[str]:
        return [self._vocabulary[number] for number in ids]

    def search(self, inputs: Sequence[list[int]]) -> list[list[int]]:
        by_length = sorted(range(len(inputs)), key=lambda row: len(inputs[row]))
        outputs = {}
        # A large job queues one batch at a time, so that other callers get their turn.
        for start in range(0, len(inputs), BATCH):
            rows = by_length[start : start + BATCH]
            results = self.model.translate_batch(
                [self.tokens(inputs[row]) for row in rows],
                beam_size=BEAMS,
                disable_unk=True,
                max_input_length=0,  # the default cuts silently
                max_decoding_length=output_limit(inputs[rows[-1]]),
            )
            for row, result in zip(rows, results, strict=True):
                outputs[row] = [self._ids[token] for token in result.hypotheses[0]]
        return [outputs[row] for row in range(len(inputs))]

    def sample(self, prompt: list[int], max_tokens: int, temperature: float) -> Generator[int, None, None]:
        steps = self.model.generate_tokens(
            self.tokens(prompt),
            max_length=max_tokens,
            sampling_topk=TOP_K if temperature else 1,
            sampling_temperature=temperature or 1,
            end_token=self._stops,
        )
        if not self._free_workers.acquire(timeout=PATIENCE):
            raise Busy(
                "The model is busy writing other texts. Try again shortly.",
                korean="모델이 다른 글을 쓰고 있습니다. 잠시 후 다시 시도해 주세요.",
            )
        try:
            with closing(steps):
                yield from (step.token_id for step in steps if step.token_id not in self._stops)
        finally:
            self._free_workers.release()
