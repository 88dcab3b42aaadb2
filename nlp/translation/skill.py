"""The translate skill: a translation that can be trusted, or the reason why there is none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, Field

from nlp.translation.languages import UNKNOWN, code_of, language_of, named_in
from nlp.translation.pairs import check_pair, refusal, targets
from nlp.translation.phrasing import Wish, loose_wish, read_wish
from nlp.translation.translator import Flag, Job, translate
from sangdam.errors import InvalidInput, ModelUnavailable
from sangdam.skill import Ask, Message, Reply, Skill, in_language, read_examples

LONGEST = 20_000

_WHICH_TEXT = {"en": "What should I translate?", "ko": "어떤 문장을 번역할까요?"}
_WHICH_TARGET = {"en": "Into which language?", "ko": "어느 언어로 번역할까요?"}
_UNCHANGED = {
    "en": "I have no translation for that. It may be the same in both languages, or new to the model.",
    "ko": "번역 결과가 없습니다. 두 언어에서 같은 표현이거나 모델이 모르는 표현일 수 있습니다.",
}
_NOTES = {
    "untranslated": {"en": "Left as it was: {}", "ko": "번역하지 않고 그대로 둔 부분: {}"},
    "value_changed": {"en": "Please check against the original: {}", "ko": "원문과 비교해 확인해 주세요: {}"},
}


def _language_code(name: str) -> str:
    if code := code_of(name):
        return code
    raise ValueError("give an ISO 639-1 code, such as de")


LanguageCode = Annotated[str, AfterValidator(_language_code)]


class TranslateRequest(BaseModel):
    text: str = Field(max_length=LONGEST, examples=["My parcel is late."])
    target: LanguageCode = Field(description="An ISO 639-1 code.", examples=["de"])
    source: LanguageCode | None = Field(default=None, description="Detected when left out.", examples=["en"])


class TranslateResponse(BaseModel):
    translation: str
    source: str
    target: str
    flags: list[Flag] = Field(description="Parts to check. Empty when every sentence and value came through.")
    model: str


class TranslateSkill(Skill[TranslateRequest, TranslateResponse]):
    """Translate English into German, French or Romanian."""

    name = "translate"
    title: ClassVar[Mapping[str, str]] = {"en": "Translate a text", "ko": "번역하기"}
    examples = read_examples(__file__)
    models = ("translate",)
    request = TranslateRequest
    response = TranslateResponse

    def instruction(self, text: str) -> str | None:
        wish = read_wish(text)
        return wish.instruction if wish else None

    def parse(self, message: Message) -> TranslateRequest | Ask:
        wish = _wish(message)
        if wish.text and len(wish.text) > LONGEST:
            raise InvalidInput(
                f"The text has {len(wish.text):,} characters. Send at most {LONGEST:,} at a time.",
                korean=f"글이 {len(wish.text):,}자입니다. 한 번에 {LONGEST:,}자까지 번역할 수 있습니다.",
            )
        source = wish.source or language_of(wish.text or "")
        target = wish.target or (None if source == "en" else "en")
        if target:
            check_pair(source, target)  # before asking for a text that would be refused
        if wish.text and target:
            return TranslateRequest(text=wish.text, target=target, source=wish.source)
        known = {"text": wish.text, "target": target, "source": wish.source}
        if wish.text:
            return Ask(in_language(_WHICH_TARGET, message.language), known, targets(message.language))
        return Ask(in_language(_WHICH_TEXT, message.language), known, literal=True)

    def run(self, request: TranslateRequest) -> TranslateResponse:
        return self.run_many([request])[0]

    def run_many(self, requests: Sequence[TranslateRequest]) -> list[TranslateResponse]:
        jobs = [_job(request) for request in requests]
        decoder = self.context.runtime.decoder("translate")
        if decoder.config.get("model_type") != "t5":
            raise ModelUnavailable(
                f"{decoder.source} is not a T5 model. Set SANGDAM_MODEL_TRANSLATE to one, or leave it unset.",
                korean=f"번역 모델({decoder.source})이 T5 계열이 아니어서 사용할 수 없습니다.",
            )
        responses = []
        for job, (translation, flags) in zip(jobs, translate(jobs, decoder), strict=True):
            # A word or two may be the same in both languages. A copied sentence was not English.
            if translation == job.text and sum(len(flag.text.split()) for flag in flags) > 2:
                raise refusal(UNKNOWN, job.target)
            responses.append(
                TranslateResponse(
                    translation=translation,
                    source=job.source,
                    target=job.target,
                    flags=flags,
                    model=decoder.source,
                )
            )
        return responses

    def word(self, request: TranslateRequest, response: TranslateResponse, language: str) -> Reply:
        if response.translation == request.text:
            return Reply(text=in_language(_UNCHANGED, language))
        paragraphs = [response.translation]
        for code, note in _NOTES.items():
            if parts := [f"“{flag.text}”" for flag in response.flags if flag.code == code]:
                paragraphs.append(in_language(note, language).format(", ".join(parts)))
        return Reply(text="\n\n".join(paragraphs))


def _job(request: TranslateRequest) -> Job:
    # A wrong `source` must not send Korean to a model that cannot read it.
    source = language_of(request.text, request.source or "en")
    check_pair(request.source or source, request.target)
    check_pair(source, request.target)
    return Job(request.text, source, request.target)


def _wish(message: Message) -> Wish:
    wish = read_wish(message.text)
    if message.remembered is not None and not (wish and wish.text and wish.target):
        known = {name: str(value) for name, value in message.remembered.items() if value}
        return _answered(message.text, Wish("", known.get("text"), known.get("target"), known.get("source")))
    wish = wish or loose_wish(message.text)
    return replace(wish, text=_earlier_text(message)) if wish.about_earlier else wish


def _answered(answer: str, wish: Wish) -> Wish:
    if not wish.text:
        return replace(wish, text=answer.strip())
    if target := code_of(answer) or named_in(answer):
        return replace(wish, target=target)
    # Asking again would trap a customer who has moved on.
    raise InvalidInput(
        f"I did not find a language in that. I translate into {', '.join(targets('en'))}.",
        korean=f"어느 언어인지 알 수 없습니다. {', '.join(targets('ko'))}로 번역할 수 있습니다.",
    )


def _earlier_text(message: Message) -> str | None:
    """The previous message or, when that was itself a translation, its original."""
    for said in reversed(message.history):
        if said.role == "customer":
            wish = read_wish(said.text)
            if not wish:
                break
            if wish.text:
                return wish.text
    return message.history[-1].text if message.history else None
