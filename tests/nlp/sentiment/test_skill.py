import numpy as np
import pytest

from nlp.sentiment.analyzer import Sentiment
from nlp.sentiment.skill import SentimentSkill
from nlp.text_skill import TextRequest
from sangdam import hub
from sangdam.runtime import Runtime
from sangdam.settings import RuntimeSettings
from sangdam.skill import Context, Message

POSITIVE = Sentiment(label="positive", scores={"positive": 0.9, "neutral": 0.07, "negative": 0.03}, model="m")


def reply(text, language, **settings):
    skill = SentimentSkill(Context(Runtime(RuntimeSettings(**settings))))
    return skill.word(TextRequest(text=text), POSITIVE, language).text


def test_the_verdict_is_worded_in_the_customers_language():
    assert reply("I love it", "en") == "That reads as positive (90%)."
    assert reply("I love it", "ko") == "이 글은 긍정적으로 읽혀요(90%)."


def test_the_reply_says_how_korean_was_learned():
    assert "small set of examples" in reply("정말 좋아요", "en")
    assert "적은 예문" in reply("정말 좋아요", "ko")
    assert reply("정말 좋아요", "en", model={"sentiment": "shop/reviews"}) == "That reads as positive (90%)."


def test_the_reply_names_a_language_that_no_model_knows():
    assert "weak in Japanese" in reply("とても良かったです", "en")
    assert "일본어에 약해서" in reply("とても良かったです", "ko")


@pytest.mark.models
def test_a_review_in_a_chat_message_is_scored(runtime):
    skill = SentimentSkill(Context(runtime))
    request = skill.parse(Message("is this review positive? It leaked on the first day. Awful."))
    response = skill.run(request)
    assert response.model == runtime.spec("sentiment").source
    assert skill.word(request, response, "en").text.startswith("That reads as negative")


@pytest.mark.models
def test_the_tuned_path_agrees_with_torch(runtime):
    from scipy.special import softmax

    from sangdam.backends.torch_network import TorchNetwork

    texts = [
        "I love it",
        "It broke in a week",
        "It is all right",
        "Sehr gut!",
        "Quelle horreur",
    ]
    model = runtime.text_model("sentiment")
    windows = [window for [window] in model.read(texts)]
    reference = TorchNetwork(hub.find(model.source), "text-classifier", "cpu")
    exact = reference.run([np.array(window.tokens.ids) for window in windows])
    tuned = [window.output for window in windows]
    assert softmax(tuned, axis=1) == pytest.approx(softmax(exact, axis=1), abs=0.1)
