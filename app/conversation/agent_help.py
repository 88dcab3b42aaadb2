"""Answers that an agent may want to send."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field

from app.bot.definition import Definition, Intent
from app.bot.fields import PLACEHOLDER
from app.conversation.details import sole_details
from app.conversation.memory import Memory
from app.conversation.responder import Responder
from app.storage.tables import ConversationRow, MessageRow
from sangdam.errors import InvalidInput
from sangdam.skill import in_language

MESSAGES = 3  # the last one is often only "a person, please"
ANSWERS = 3


class Suggestion(BaseModel):
    intent: str | None
    title: str
    text: str = Field(description="A detail that the customer has not given stays as `{name}`.")
    confidence: float


def suggestions(
    responder: Responder, conversation: ConversationRow, newest_first: Sequence[MessageRow]
) -> list[Suggestion]:
    """What the bot held back, then the approved answers closest to what the customer last wrote."""
    bot = responder.definition
    language = conversation.language or bot.language
    memory = Memory.model_validate(conversation.memory)

    def suggest(intent: str | None, text: str, confidence: float) -> Suggestion:
        title = in_language(bot.intents.get(intent, Intent()).titles(intent), language) if intent else ""
        return Suggestion(intent=intent, title=title, text=text, confidence=confidence)

    found = [
        suggest(message.data["route"]["intent"], draft, message.data["route"]["confidence"])
        for message in newest_first
        for draft in message.data.get("drafts", ())
    ]
    texts = [message.text for message in newest_first if message.text]
    routes = responder.triage(texts) if texts else []
    sent = _sent(newest_first)
    ranked = [one for route in routes for one in route.ranking if one.intent not in sent]
    # The bot reads nothing after a hand-off, which is when many customers give their order number.
    since = {
        name: value for route in reversed(routes) for name, value in sole_details(route.entities, bot).items()
    }
    closest: dict[str, Suggestion] = {}
    for one in sorted(ranked, key=lambda one: -one.confidence):
        intent = bot.intents.get(one.intent)
        # An action's answer has gaps that only the shop's service can fill.
        if intent and intent.answer and not intent.small_talk and not intent.action:
            text = _filled(in_language(intent.answer, language), memory.details_of(one.intent) | since)
            closest.setdefault(one.intent, suggest(one.intent, text, one.confidence))
    drafted = {draft.text for draft in found}
    return found + [answer for answer in closest.values() if answer.text not in drafted][:ANSWERS]


def _sent(messages: Sequence[MessageRow]) -> set[str]:
    routes = filter(None, (message.data["route"] for message in messages))
    return {route["intent"] for route in routes if route["reason"] == "approved_answer"}


def refuse_gaps(reply: str, bot: Definition) -> None:
    if gaps := [name for name in PLACEHOLDER.findall(reply) if name in bot.details]:
        raise InvalidInput(f"Replace {{{gaps[0]}}} with the customer's own before you send this.")


def _filled(answer: str, details: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda slot: details.get(slot[1], slot[0]), answer)
