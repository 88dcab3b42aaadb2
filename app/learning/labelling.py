"""Check a label, and any new intent that comes with it, before it is stored."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

from pydantic import ValidationError

from app.bot.definition import Definition
from app.conversation.parts import own_words
from app.conversation.responder import Responder
from app.errors import Conflict
from app.files.labels import label_key
from app.learning.shapes import Labelled, Labelling, NewIntent
from app.storage.labels import Labels
from nlp.entities.masking import mask
from nlp.intent.example import OUT_OF_SCOPE
from nlp.intent.ngrams import script_of
from sangdam.errors import InvalidInput

LONGEST_EXAMPLE = 5000


def example_text(message: str) -> str | None:
    """The customer's own words, if the bot could learn from them."""
    text = own_words(unicodedata.normalize("NFC", message)).strip()
    return text if len(text) <= LONGEST_EXAMPLE and script_of(text) else None


def label(sent: Labelling, author: str, labels: Labels, responder: Responder) -> Labelled:
    messages = list({(key.conversation_id, key.number): key for key in sent.messages}.values())
    if not all(map(example_text, labels.texts(messages))):
        raise InvalidInput(
            f"The bot cannot learn from a message with no words, or over {LONGEST_EXAMPLE:,} characters.",
            korean=f"글자가 없거나 {LONGEST_EXAMPLE:,}자를 넘는 메시지는 학습할 수 없습니다.",
        )
    taught = [*responder.definition.intents, OUT_OF_SCOPE]
    name = _spelt_as(sent.intent, [*taught, *labels.new_intents()])
    made = None
    if sent.new_intent:
        name = name or mask(unicodedata.normalize("NFC", sent.intent))
        _check_name(name, [*taught, *responder.skills])
        made = _checked(name, sent.new_intent)
    elif name is None:
        raise InvalidInput(
            f"The bot has no intent {mask(sent.intent)!r}. Choose one of its own, or make a new one.",
            korean=f"{mask(sent.intent)!r} 의도가 없습니다. 있는 의도를 고르거나 새로 만들어 주세요.",
        )
    labels.add(messages, name, author, made)
    return Labelled(intent=name, labelled=len(messages))


def _spelt_as(typed: str, names: Collection[str]) -> str | None:
    return typed if typed in names else next((n for n in names if label_key(n) == label_key(typed)), None)


def _check_name(name: str, taken: Iterable[str]) -> None:
    if name in taken:
        raise Conflict(
            f"The name {name!r} is taken. Choose another for the new intent.",
            korean=f"{name!r} 이름은 이미 쓰고 있습니다. 다른 이름을 골라 주세요.",
        )
    if not name.isprintable() or not any(map(str.isalnum, name)):
        raise InvalidInput("intent: give a name on one line, such as gift_wrap.")


def _checked(name: str, sent: NewIntent) -> dict[str, Any]:
    intent = {
        "title": {language: mask(text) for language, text in sent.title.items()},
        "answer": {language: mask(text) for language, text in sent.answer.items()},
        "team": sent.team and mask(sent.team),
    }
    try:
        Definition.model_validate({"format": 1, "name": name, "intents": {name: intent}})
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InvalidInput(f"new_intent: {cause}.") from None
    return intent
