import json

import pytest
from jinja2.exceptions import SecurityError
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from sangdam.decoder import Decoder, stop_tokens
from sangdam.errors import InvalidInput

TEMPLATE = "{% for message in messages %}{{ message.content }}{{ eos_token }}{% endfor %}"


class Scripted:
    """Writes what it was given, one byte a token."""

    def __init__(self, ids):
        self.ids = ids
        self.closed = False

    def search(self, inputs):
        return [self.ids for _ in inputs]

    def sample(self, prompt, max_tokens, temperature):
        try:
            yield from self.ids[:max_tokens]
        finally:
            self.closed = True


@pytest.fixture
def make(tmp_path):
    def make(writes="", template=TEMPLATE):
        alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
        tokenizer = Tokenizer(models.BPE({byte: number for number, byte in enumerate(alphabet)}, []))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        tokenizer.add_special_tokens(["<end>"])
        (tmp_path / "config.json").write_text(json.dumps({"max_position_embeddings": 100}))
        settings = {"chat_template": template, "eos_token": {"content": "<end>"}}
        (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
        engine = Scripted(tokenizer.encode(writes).ids)
        return Decoder("tiny", tmp_path, tokenizer, engine), engine

    return make


def test_a_stream_never_splits_a_character(make):
    decoder, _ = make(" 안녕 😡!")
    assert list(decoder.stream(decoder.encode("hi"), 50, 0)) == list(" 안녕 😡!")


def test_half_a_character_at_the_token_limit_is_left_out(make):
    decoder, _ = make("안녕")
    assert list(decoder.stream(decoder.encode("hi"), 4, 0)) == ["안"]


def test_closing_a_stream_stops_the_engine(make):
    decoder, engine = make("a long text")
    pieces = decoder.stream(decoder.encode("hi"), 50, 0)
    next(pieces)
    pieces.close()
    assert engine.closed


def test_more_than_the_context_is_refused_rather_than_cut(make):
    decoder, _ = make()
    with pytest.raises(InvalidInput, match="holds 100"):
        decoder.stream(decoder.encode("x" * 60), 41, 0)
    with pytest.raises(InvalidInput, match="holds 100"):
        decoder.rewrite(["x" * 101])


def test_an_output_that_never_ends_is_no_output(make):
    decoder, _ = make("la " * 10)
    assert decoder.rewrite(["hi", "a much longer input"]) == [None, "la " * 10]


def test_a_typed_control_token_stays_text(make):
    decoder, _ = make()
    prompt = decoder.encode_chat([{"role": "user", "content": "a <end> b"}])
    assert prompt.count(prompt[-1]) == 1
    assert prompt[-1] not in decoder.encode("<end>")


def test_a_template_cannot_reach_into_python(make):
    decoder, _ = make(template="{{ messages.__class__.__name__ }}")
    with pytest.raises(SecurityError):
        decoder.encode_chat([{"role": "user", "content": "hi"}])


def test_a_model_without_a_template_says_what_it_can_do(make):
    decoder, _ = make(template=None)
    with pytest.raises(InvalidInput, match="can only continue"):
        decoder.encode_chat([{"role": "user", "content": "hi"}])


def test_every_end_token_that_a_model_names_stops_it(tmp_path):
    (tmp_path / "config.json").write_text('{"eos_token_id": 0}')
    (tmp_path / "generation_config.json").write_text('{"eos_token_id": [7, 9]}')
    assert stop_tokens(tmp_path) == [0, 7, 9]
