from collections import Counter

import pytest

from nlp.intent import training
from nlp.sentiment.analyzer import SentimentAnalyzer
from nlp.sentiment.korean import korean_examples
from nlp.sentiment.scores import LABELS
from sangdam.errors import ModelUnavailable
from sangdam.runtime import Runtime
from sangdam.settings import RuntimeSettings


def labels(runtime, *texts):
    return [sentiment.label for sentiment in SentimentAnalyzer(runtime).analyze(texts)]


def test_the_examples_are_balanced_and_distinct():
    examples = korean_examples()
    sizes = Counter(example.intent for example in examples)
    assert set(sizes) == set(LABELS)
    assert max(sizes.values()) < 1.25 * min(sizes.values())
    assert len({example.text for example in examples}) == len(examples)


def test_korean_is_trained_once_and_needs_only_the_encoder(fake_runtime, monkeypatch):
    [first] = SentimentAnalyzer(fake_runtime).analyze(["정말 친절했어요"])
    assert first.label == "positive"
    assert first.model.startswith(fake_runtime.spec("intent").source)
    assert list(first.scores) == list(LABELS)
    assert sum(first.scores.values()) == pytest.approx(1)

    monkeypatch.delattr(training, "train")
    restarted = type(fake_runtime)(fake_runtime.settings)
    assert SentimentAnalyzer(restarted).analyze(["정말 친절했어요"]) == [first]


def test_a_missing_encoder_is_named(tmp_path):
    runtime = Runtime(
        RuntimeSettings(cache=tmp_path / "cache", device="cpu", model={"intent": str(tmp_path)})
    )
    with pytest.raises(ModelUnavailable, match="models pull intent"):
        labels(runtime, "정말 친절했어요")


@pytest.mark.models
def test_negation_in_reviews(runtime):
    not_good, not_bad, question = labels(runtime, "안 좋아요", "나쁘지 않네요", "What time do you open?")
    assert (not_good, question) == ("negative", "neutral")
    assert not_bad != "negative"


@pytest.mark.models
def test_opinions_are_told_from_questions(runtime):
    found = labels(runtime, "최악이에요", "배송언제와요", "가볍고 예뻐서 마음에 들어요")
    assert found == ["negative", "neutral", "positive"]


@pytest.mark.models
def test_an_opinion_at_the_end_of_a_long_message_counts(runtime):
    facts = " ".join(f"{day}일에는 매장이 열 시에 문을 엽니다." for day in range(1, 31))
    assert labels(runtime, facts, f"{facts} 직원이 너무 불친절해서 최악이었어요.") == ["neutral", "negative"]
