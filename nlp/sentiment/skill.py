"""Sentiment, in chat and as JSON."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from nlp.language import name_of
from nlp.sentiment.analyzer import MODEL, Sentiment, SentimentAnalyzer
from nlp.text_skill import TextRequest, TextSkill
from nlp.wording import Wording
from sangdam.skill import Reply, read_examples

_POLE = r"(?:positive|negative|neutral)"
_POLES = rf"{_POLE}(?:,?\ (?:or\ )?{_POLE})"
_TOPIC = rf"""
    \b(?:sentiment(?:\ (?:analysis|score))? | polarity | (?:the\ tone|the\ mood|the\ emotion)(?=\ (?:of|in)\b)
        | (?:is|does)\ (?:this|that|it|the\ following)(?:\ \w+){{0,2}}?\ (?:{_POLES}+|{_POLE}(?!\ \w))
        | {_POLES}+ | how\ {_POLE}\ is)\b
    | 감[정성]\s?[을이]?\s?(?:좀\s?)?(?:분석|판단|판별|파악|분류|점수|어때)
    | 긍부정 | 긍정\S{{0,4}}\s?(?:아니면\s)?부정
    | [긍부]정적?(?=인지|이야|인가|일까|이에요|인\s(?:리뷰|후기|글|문장)(?:야|인가|예요|이야|인지))
"""
_KOREAN = {"positive": "긍정", "neutral": "중립", "negative": "부정"}


class SentimentSkill(TextSkill[Sentiment]):
    """Whether a review or a message is positive, neutral or negative."""

    name = "sentiment"
    title: ClassVar[Mapping[str, str]] = {"en": "Analyse sentiment", "ko": "감정 분석"}
    examples = read_examples(__file__)
    models = (MODEL,)
    response = Sentiment
    wording = Wording(_TOPIC, prepositions="of|in|on|for")
    question: ClassVar[Mapping[str, str]] = {
        "en": "Send me the text, and I'll tell you whether it reads as positive, neutral or negative.",
        "ko": "분석할 글을 보내 주시면 긍정, 중립, 부정 중 어느 쪽인지 알려 드릴게요.",
    }

    def run_many(self, requests: Sequence[TextRequest]) -> list[Sentiment]:
        return SentimentAnalyzer(self.context.runtime).analyze([request.text for request in requests])

    def word(self, request: TextRequest, response: Sentiment, language: str) -> Reply:
        score = f"{response.scores[response.label]:.0%}"
        unknown = self.unknown_language(request.text)
        weak_in = unknown and name_of(unknown, language)
        if language == "ko":
            verdict = f"이 글은 {_KOREAN[response.label]}적으로 읽혀요({score})."
            caveat = f" 다만 지금 모델은 {weak_in}에 약해서 틀릴 때가 많으니 참고만 해 주세요."
        else:
            verdict = f"That reads as {response.label} ({score})."
            caveat = f" My model is weak in {weak_in} and often wrong there, so take this as a guess."
        return Reply(text=verdict + caveat if weak_in else verdict)
