import subprocess
import sys
from itertools import islice

import pytest
import torch
from sacrebleu import corpus_chrf

from sangdam import hub
from sangdam.backends import ct2_compile, ct2_decoder
from sangdam.backends.torch_decoder import TorchEngine
from sangdam.backends.torch_network import load_tokenizer
from sangdam.decoder import Decoder
from sangdam.errors import Busy, ModelUnavailable

pytestmark = pytest.mark.models

PROMPTS = [
    "translate English to German: I lost my card.",
    "translate English to German: The shop opens at nine and closes at six.",
    "translate English to French: Please send me a new invoice before Friday.",
    "translate English to Romanian: Where is the train station?",
]


def in_torch(runtime, name):
    runtime.pull(name)
    spec = runtime.spec(name)
    folder = hub.find(spec.source)
    engine = TorchEngine(folder, spec.kind, "cpu")
    return Decoder(spec.source, folder, load_tokenizer(folder), engine), engine


def answer(decoder, question):
    return "".join(decoder.stream(decoder.encode_chat([{"role": "user", "content": question}]), 20, 0))


def test_translations_agree_with_torch(runtime):
    reference, _ = in_torch(runtime, "translate")
    ours = runtime.decoder("translate").rewrite(PROMPTS)
    assert corpus_chrf(ours, [reference.rewrite(PROMPTS)]).score > 90


def test_answers_agree_with_torch(runtime):
    reference, _ = in_torch(runtime, "generate")
    question = "What is the capital of France?"
    assert "Paris" in answer(reference, question)
    assert answer(runtime.decoder("generate"), question) == answer(reference, question)
    assert "".join(reference.stream(reference.encode("Once upon a"), 3, 0.7))


def test_the_chat_template_gives_what_transformers_gives(runtime):
    from transformers import AutoTokenizer

    decoder = runtime.decoder("generate")
    messages = [{"role": "user", "content": "Write a poem."}]
    tokenizer = AutoTokenizer.from_pretrained(hub.find(decoder.source))
    expected = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert decoder.encode_chat(messages) == expected


def test_a_batch_neighbour_does_not_change_a_translation(runtime):
    decoder = runtime.decoder("translate")
    assert decoder.rewrite(PROMPTS) == [decoder.rewrite([prompt])[0] for prompt in PROMPTS]


def test_a_model_that_int8_spoils_is_kept_in_full_precision(runtime, tmp_path, monkeypatch):
    runtime.pull("translate")
    source = hub.find(runtime.spec("translate").source)
    monkeypatch.setattr(ct2_compile, "MOST_DRIFT", 0)
    ct2_compile.compile_model(source, "seq2seq", tmp_path)
    assert ct2_decoder.Ct2Engine(tmp_path, "seq2seq", [], 1).model.compute_type == "float32"
    assert (tmp_path / "tokenizer.json").exists()


def test_a_closed_stream_frees_its_worker_and_a_full_engine_says_busy(runtime, monkeypatch):
    runtime.pull("generate")
    spec = runtime.spec("generate")
    compiled = runtime._compile(spec, hub.find(spec.source))
    never_written = 3
    engine = ct2_decoder.Ct2Engine(compiled, "causal", [never_written], threads=1)
    monkeypatch.setattr(ct2_decoder, "PATIENCE", 0)
    prompt = runtime.decoder("generate").encode("Once upon a time")
    written = []
    generate = engine.model.generate_tokens
    monkeypatch.setattr(
        type(engine.model),
        "generate_tokens",
        lambda _, *args, **options: generate(
            *args, **options, callback=lambda step: bool(written.append(step))
        ),
    )

    endless = engine.sample(prompt, 4000, 0)
    assert len(list(islice(endless, 3))) == 3
    with pytest.raises(Busy):
        next(engine.sample(prompt, 1, 0))
    endless.close()

    assert len(list(engine.sample(prompt, 2, 0))) == 2
    assert len(written) < 100


@pytest.mark.parametrize("name", ["translate", "generate"])
def test_running_out_of_gpu_memory_makes_the_model_unavailable(runtime, name):
    decoder, engine = in_torch(runtime, name)

    def fail(*_):
        raise torch.OutOfMemoryError

    engine.model.register_forward_pre_hook(fail)
    with pytest.raises(ModelUnavailable, match="out of memory"):
        decoder.rewrite(PROMPTS) if name == "translate" else answer(decoder, "Hello?")


def test_serving_on_a_cpu_does_not_import_torch():
    script = """
import sys
import nlp.generation.skill, nlp.translation.skill
from sangdam.runtime import Runtime, RuntimeSettings
Runtime(RuntimeSettings(device="cpu")).decoder("translate").rewrite(["translate English to German: Yes."])
assert not {"torch", "transformers"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
