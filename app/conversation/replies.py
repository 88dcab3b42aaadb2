"""Put a decision into words: the bot's approved answers, and the few sentences that every bot shares."""

from collections.abc import Mapping

from app.bot.definition import PLACEHOLDER, Definition
from app.conversation.decision import Decision
from app.conversation.outcome import Route
from sangdam.skill import Reply, in_language

_PERSON = {"en": "Talk to a person", "ko": "상담원 연결"}
_DID_YOU_MEAN = {
    "en": "I'm not sure I understood. Did you mean:",
    "ko": "정확히 이해하지 못했습니다. 혹시 다음 문의이신가요?",
}
_NOT_UNDERSTOOD = {
    "en": "Sorry, I don't have an answer for that. Could you put it another way? "
    "I can also pass you to a person.",
    "ko": "죄송합니다. 그 내용은 답변드리기 어렵습니다. 다른 말로 다시 말씀해 주시겠어요? "
    "상담원을 연결해 드릴 수도 있습니다.",
}
_DROPPED = {
    "en": "All right. What else can I help with?",
    "ko": "알겠습니다. 다른 문의가 있으면 말씀해 주세요.",
}
_HANDED_OFF = {
    "en": "I've passed this conversation to our team. Anything you add here will reach them too.",
    "ko": "상담원에게 대화를 전달했습니다. 여기에 더 남겨 주시는 내용도 함께 전달됩니다.",
}
_HANDED_OFF_URGENTLY = {
    "en": "I've passed this to our team as urgent. Anything you add here will reach them too.",
    "ko": "긴급 건으로 상담원에게 전달했습니다. 여기에 더 남겨 주시는 내용도 함께 전달됩니다.",
}


def word(
    decision: Decision, route: Route, bot: Definition, titles: Mapping[str, Mapping[str, str]]
) -> list[Reply]:
    language = route.language
    replies = [_answer(bot, name, decision.memory.details_of(name), language) for name in decision.answers]
    person = in_language(_PERSON, language)
    if decision.action == "handoff":
        notice = _HANDED_OFF_URGENTLY if route.priority == "urgent" else _HANDED_OFF
        queue = {"team": route.team, "priority": route.priority}
        return [
            *(Reply(text=reply.text) for reply in replies),  # no suggestion can be followed now
            Reply(text=in_language(notice, language), data={"handoff": queue}),
        ]
    if decision.detail:
        replies.append(Reply(text=in_language(bot.details[decision.detail].ask, language)))
    elif decision.choices:
        choices = [in_language(titles[name], language) for name in decision.choices]
        lines = [
            in_language(_DID_YOU_MEAN, language),
            *(f"{n}. {title}" for n, title in enumerate(choices, 1)),
        ]
        replies.append(Reply(text="\n".join(lines), data={"choices": [*choices, person]}))
    elif decision.reason == "not_understood":
        replies.append(Reply(text=in_language(_NOT_UNDERSTOOD, language), data={"choices": [person]}))
    elif decision.reason == "dropped":
        replies.append(Reply(text=in_language(_DROPPED, language)))
    return replies


def _answer(bot: Definition, name: str, details: Mapping[str, str], language: str) -> Reply:
    intent = bot.intents[name]
    text = PLACEHOLDER.sub(lambda slot: details[slot[1]], in_language(intent.answer, language))
    suggestions = intent.suggestions.get(language)
    return Reply(text=text, data={"choices": suggestions} if suggestions else {})
