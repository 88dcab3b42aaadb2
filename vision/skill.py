"""Image classification, in chat and as JSON."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from pydantic import BaseModel, Field

from sangdam.errors import InvalidInput
from sangdam.skill import Ask, Message, Reply, Skill, in_language, read_examples
from vision.classifier import MODEL, ImageLabels, classify

SURE = 0.5  # below it, the reply gives guesses
GUESSES = 3

_QUESTION = {
    "en": "Attach a photo, and I'll tell you what it shows.",
    "ko": "사진을 첨부해 주시면 무엇인지 알려 드릴게요.",
}
_SURE = {"en": "My best label for this photo is {}.", "ko": "이 사진에 가장 가까운 영어 분류명은 {}입니다."}
_UNSURE = {
    "en": "I'm not sure what this photo shows. My best guesses are {}.",
    "ko": "무엇을 찍은 사진인지 확실하지 않아요. 그나마 가까운 영어 분류명은 {}입니다.",
}


class ImageRequest(BaseModel):
    image: bytes = Field(repr=False)
    labels: list[str] = Field([], description="Must be empty: this model knows only its own labels.")


class ImageSkill(Skill[ImageRequest, ImageLabels]):
    """What a photo shows, as the five likeliest ImageNet labels."""

    name = "image"
    title: ClassVar[Mapping[str, str]] = {"en": "Identify a photo", "ko": "사진 분류"}
    examples = read_examples(__file__)
    models = (MODEL,)
    accepts = ("image/",)
    request = ImageRequest
    response = ImageLabels

    def instruction(self, text: str) -> None:
        """The input is the attachment, so the whole message is the instruction."""

    def parse(self, message: Message) -> ImageRequest | Ask:
        if message.attachment is None:
            return Ask(in_language(_QUESTION, message.language))
        return ImageRequest(image=message.attachment.content)

    def run(self, request: ImageRequest) -> ImageLabels:
        return self.run_many([request])[0]

    def run_many(self, requests: Sequence[ImageRequest]) -> list[ImageLabels]:
        if any(request.labels for request in requests):
            raise InvalidInput(
                f"The image model, {self.context.runtime.spec(MODEL).source}, knows only the labels that it "
                "was trained on and cannot score yours. Leave out `labels`."
            )
        return classify(self.context.runtime, [request.image for request in requests])

    def word(self, request: ImageRequest, response: ImageLabels, language: str) -> Reply:
        sure = response.labels[0].score >= SURE
        # An ImageNet label lists its synonyms after the first comma.
        guesses = [f"“{guess.label.partition(',')[0]}” ({guess.score:.0%})" for guess in response.labels]
        listed = ", ".join(guesses[: 1 if sure else GUESSES])
        return Reply(text=in_language(_SURE if sure else _UNSURE, language).format(listed))
