"""Fill in approved answers with the customer's details and with what their actions find."""

import json
import logging
import re
from collections.abc import Mapping
from dataclasses import replace

from pydantic import JsonValue

from app.bot.action import RESULT, SLOT, Lookup
from app.bot.definition import Definition, Intent
from app.conversation.decision import Decision
from app.conversation.shop_service import ActionFailed, NotFound, call
from nlp.entities.masking import mask
from sangdam.skill import in_language

LONGEST_FIELD = 2000
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")

log = logging.getLogger(__name__)


def give_answers(decision: Decision, bot: Definition, language: str) -> tuple[Decision, list[str]]:
    """The texts to send, and the decision as it stands once their actions have run."""
    texts = []
    for name in decision.answers:
        intent, details = bot.intents[name], decision.memory.details_of(name)
        try:
            texts.append(answer_text(intent, details, language))
        except ActionFailed as failure:
            if isinstance(failure, NotFound) and intent.action and intent.action.not_found:
                texts.append(_filled(in_language(intent.action.not_found, language), details))
                decision = _asking_again(decision, name, intent)
            else:
                log.warning("The action of %s failed: %s", name, failure)
                decision = decision.handed_off("action_failed", name)
    return _forgetting_unknown(decision, bot), texts


def answer_text(intent: Intent, details: Mapping[str, str], language: str) -> str:
    text = in_language(intent.answer, language)
    if not intent.action:
        return _filled(text, details)
    result = _result(intent.action, {need: details[need] for need in intent.needs})
    fields = {
        slot: _field(intent.action, result, slot.removeprefix(RESULT), language)
        for slot in SLOT.findall(text)
        if slot.startswith(RESULT)
    }
    return _filled(text, {**details, **fields})


def _filled(text: str, values: Mapping[str, str]) -> str:
    return SLOT.sub(lambda slot: values[slot[1]], text)


def _result(action: Lookup, details: Mapping[str, str]) -> JsonValue:
    if action.url:
        return call(action, details)
    for sample in action.samples:
        if all(str(sample[name]).casefold() == value.casefold() for name, value in details.items()):
            return sample
    raise NotFound("no such sample")


def _field(action: Lookup, value: JsonValue, path: str, language: str) -> str:
    for step in path.split("."):
        if isinstance(value, list):
            value = {str(at): item for at, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    if path in action.words:
        texts = action.words[path].get(value if isinstance(value, str) else json.dumps(value))
        if not texts:
            raise ActionFailed(f"{path} is missing, or has a value that is not under words")
        return in_language(texts, language)
    if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST_FIELD or _NOT_TEXT.search(value):
        raise ActionFailed(f"{path} is missing, or is not a short text or a number")
    return mask(value.strip())


def _asking_again(decision: Decision, name: str, intent: Intent) -> Decision:
    """The customer may have mistyped, so the next value that they give is looked up."""
    if decision.action == "handoff":
        return decision
    memory = decision.memory.but(
        waiting=[*decision.memory.waiting, name] if intent.needs else decision.memory.waiting,
        answered=[other for other in decision.memory.answered if other != name],
        interrupted=False,
    )
    return replace(decision, action="clarify", reason="not_found", memory=memory)


def _forgetting_unknown(decision: Decision, bot: Definition) -> Decision:
    """Only after every answer is given, since two of them may share a detail."""
    memory = decision.memory
    for name in set(decision.answers) & set(memory.waiting):
        memory = memory.without(name, bot.intents[name].needs)
    return replace(decision, memory=memory)
