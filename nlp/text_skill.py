"""What the skills that read one piece of text have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from pydantic import BaseModel

from nlp.language import detect
from nlp.wording import Wording, points_back
from sangdam.skill import Ask, Message, Response, Skill, in_language


class TextRequest(BaseModel):
    text: str


class TextSkill(Skill[TextRequest, Response]):
    request = TextRequest
    wording: ClassVar[Wording]
    question: ClassVar[Mapping[str, str]]  # asks for the text, by language

    def instruction(self, text: str) -> str | None:
        split = self.wording.split(text)
        return split.instruction if split else None

    def parse(self, message: Message) -> TextRequest | Ask:
        text = self._text_in(message).strip()
        if text:
            return TextRequest(text=text)
        return Ask(in_language(self.question, message.language), literal=True)

    def run(self, request: TextRequest) -> Response:
        return self.run_many([request])[0]

    @abstractmethod
    def run_many(self, requests: Sequence[TextRequest]) -> list[Response]: ...

    def unknown_language(self, text: str) -> str | None:
        """The language of the text, if the catalogue says that the model was not trained on it."""
        known = self.context.runtime.spec(self.models[0]).languages
        language = detect(text)
        return language if known and language not in known else None

    def _text_in(self, message: Message) -> str:
        if message.remembered is not None:
            return message.text
        if split := self.wording.split(message.text):
            return split.payload
        if not points_back(message.text):
            return ""
        for earlier in reversed(message.history):
            own_words = earlier.role == "customer" and earlier.text != message.text
            if own_words and not self.wording.is_bare_request(earlier.text):
                return earlier.text
        return ""
