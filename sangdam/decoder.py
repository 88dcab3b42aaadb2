"""Models that write text, as skills see them on any device."""

import json
import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from sangdam.chat_template import ChatTemplate
from sangdam.errors import InvalidInput

BEAMS = 4  # with one, small translation models invent whole sentences
TOP_K = 40
COLDEST = 0.01  # dividing by a lower temperature overflows, and picks the likeliest token anyway


class Engine(Protocol):
    """Token ids in and out. No result holds the token that ended it."""

    def search(self, inputs: Sequence[list[int]]) -> list[list[int]]:
        """A seq2seq model's best output for each input, of at least `output_limit` tokens if it goes on."""

    def sample(self, prompt: list[int], max_tokens: int, temperature: float) -> Generator[int, None, None]:
        """What a causal model writes next. Zero is greedy. Closing the generator stops the work."""


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: Literal["stop", "length"]
    tokens: int


def output_limit(inputs: Sequence[int]) -> int:
    """An output this long is a model repeating itself."""
    return 3 * len(inputs) + 10


def stop_tokens(folder: Path) -> list[int]:
    """Chat models often name the token that ends a turn in their generation settings alone."""
    paths = [folder / "generation_config.json", folder / "config.json"]
    ends = [json.loads(path.read_bytes()).get("eos_token_id") for path in paths if path.exists()]
    listed = [end if isinstance(end, list) else [end] for end in ends if end is not None]
    return sorted({token for tokens in listed for token in tokens})


def unknown_token(tokenizer: Tokenizer) -> int | None:
    """What stands for text outside the vocabulary. Byte-level tokenizers need none."""
    return tokenizer.token_to_id("<unk>")


class Decoder:
    """Nothing is cut silently: input that does not fit the model's `context` is refused."""

    def __init__(self, source: str, folder: Path, tokenizer: Tokenizer, engine: Engine) -> None:
        self.source = source
        self.config: Mapping[str, Any] = json.loads((folder / "config.json").read_bytes())
        self.context: int = self.config.get("max_position_embeddings") or self.config.get("n_positions", 512)
        self.template = ChatTemplate.of(folder)
        self._engine = engine
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        controls = [token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special]
        self._control = re.compile("|".join(map(re.escape, controls)) or "(?!)")

    def can_read(self, text: str) -> bool:
        return unknown_token(self._tokenizer) not in self.encode(text)

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(self._as_text(text)).ids

    def encode_chat(self, messages: Sequence[Mapping[str, str]]) -> list[int]:
        """Messages, each a `role` and its `content`, up to where the model's answer begins."""
        if self.template is None:
            raise InvalidInput(
                f"{self.source} has no chat template, so it can only continue a text.",
                korean=f"{self.source} 모델은 지시를 따르지 못하고 글을 이어 쓰기만 할 수 있습니다.",
            )
        prompt = self.template.render([{**m, "content": self._as_text(m["content"])} for m in messages])
        return self._tokenizer.encode(prompt, add_special_tokens=False).ids

    def rewrite(self, texts: Sequence[str]) -> list[str | None]:
        """A seq2seq model's output for each text, or None where it never came to an end."""
        inputs = [self.encode(text) for text in texts]
        self._check_fit(max(map(len, inputs), default=0), 0)
        return [
            self._tokenizer.decode(output) if len(output) < output_limit(ids) else None
            for ids, output in zip(inputs, self._engine.search(inputs), strict=True)
        ]

    def stream(
        self, prompt: list[int], max_tokens: int, temperature: float
    ) -> Generator[str, None, Completion]:
        """Yield whole characters as a causal model writes them. Closing the generator stops the work."""
        self._check_fit(len(prompt), max_tokens)
        return self._stream(prompt, max_tokens, temperature if temperature >= COLDEST else 0)

    def _stream(
        self, prompt: list[int], max_tokens: int, temperature: float
    ) -> Generator[str, None, Completion]:
        # Some tokenizers drop the space before a text's first word, so decoding starts after a full stop.
        characters = DecodeStream(self.encode("."), skip_special_tokens=True)
        pieces = []
        with closing(self._engine.sample(prompt, max_tokens, temperature)) as tokens:
            for token in tokens:
                pieces.append(piece := characters.step(self._tokenizer, token) or "")
                if piece:
                    yield piece
        return Completion("".join(pieces), "length" if len(pieces) == max_tokens else "stop", len(pieces))

    def _as_text(self, text: str) -> str:
        """A zero-width space keeps a typed `<|im_end|>` from acting as the model's control token."""
        return self._control.sub(lambda control: f"{control[0][0]}\u200b{control[0][1:]}", text)

    def _check_fit(self, given: int, wanted: int) -> None:
        if given + wanted > self.context:
            raise InvalidInput(
                f"The text has {given:,} tokens and {wanted:,} more are asked for, but {self.source} holds "
                f"{self.context:,} in all. Shorten the text or lower max_tokens.",
                korean=f"글이 너무 깁니다({given:,}토큰). 모델은 새로 쓸 {wanted:,}토큰을 포함해 "
                f"{self.context:,}토큰까지 다룰 수 있으니 글을 줄여 주세요.",
            )
