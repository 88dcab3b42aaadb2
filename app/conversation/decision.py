"""Decide what to do about a message. Pure: no model, no clock, no storage."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.bot.definition import Definition, Intent, Priority
from app.conversation import cues
from app.conversation.memory import Memory
from app.conversation.outcome import Action, Reason
from app.conversation.reading import Reading
from app.conversation.rules import most_urgent
from nlp.intent.ngrams import words_of

MISSES_BEFORE_HANDOFF = 2
MOST_CHOICES = 3
PLAUSIBLE = 0.1  # the least confidence of a choice
WORTH_ASKING = 0.35  # the least confidence of the choices together
_FILLER_LETTERS = 4  # as in "it is A-20391": too few to change the topic
_YES = re.compile(r"yes|yeah|yep|right|네|예|응|맞아요?|네,? 맞아요")


@dataclass(frozen=True)
class Situation:
    memory: Memory = field(default_factory=Memory)
    titles: Mapping[str, Mapping[str, str]] = field(
        default_factory=dict
    )  # of intents and skills, by language
    answers_skill: bool = False  # the message gives what a skill asked for
    attachment_skill: str | None = None  # takes the attached file


@dataclass(frozen=True)
class Decision:
    """Give `answers`, then run `skill`, ask for `detail`, offer `choices` or hand off."""

    action: Action
    reason: Reason
    memory: Memory
    intent: str | None = None
    answers: Sequence[str] = ()
    skill: str | None = None
    detail: str | None = None
    choices: Sequence[str] = ()


def decide(reading: Reading, bot: Definition, situation: Situation) -> Decision:
    memory = situation.memory
    given = _details_in(reading, bot)
    fresh = Memory(language=reading.language, details=memory.details | given)
    requests = [name for name in reading.requests if not _intent(bot, name).small_talk]

    if choice := picked(reading.text, situation):
        return _serve([choice], bot, fresh)
    if reason := _needs_person(reading, situation):
        topic = next(iter([*requests, *memory.waiting]), None)
        advice = [name for name in requests if _intent(bot, name).handoff and _can_answer(bot, name, fresh)]
        return Decision("handoff", reason, fresh, topic, advice)
    if (memory.asked or memory.waiting or memory.offered) and cues.NEVER_MIND.match(reading.text):
        return Decision("answer", "dropped", fresh)
    if memory.asked and situation.answers_skill:
        return _serve([memory.asked.skill], bot, fresh)
    if memory.waiting and given and (not requests or _is_only_details(reading.text, given)):
        return _serve(memory.waiting, bot, fresh)
    if situation.attachment_skill and not any(name in bot.intents for name in requests):
        return _serve([situation.attachment_skill], bot, fresh)
    if cues.UNHELPFUL.match(reading.text):
        return _miss(memory, fresh, bot)
    if requests:
        return _serve(requests, bot, fresh)
    if reading.requests:  # small talk leaves an open question open, and forgives no miss
        return _serve(
            reading.requests, bot, fresh.model_copy(update=memory.model_dump(include={"misses", "waiting"}))
        )
    return _miss(memory, fresh, bot, _plausible(reading, bot), reading.text)


def queue_of(decision: Decision, reading: Reading, bot: Definition) -> tuple[str, Priority]:
    """The team and priority that the message has, whether or not it is handed off."""
    intent = _intent(bot, decision.intent)
    if reading.rule:
        return reading.rule.team, most_urgent(reading.rule.priority, intent.priority)
    priority = most_urgent("high", intent.priority) if decision.reason == "anger" else intent.priority
    return intent.team or bot.team, priority


def _needs_person(reading: Reading, situation: Situation) -> Reason | None:
    if reading.rule:
        return "rule"
    if reading.wants_person:
        return "requested"
    # An angry review that a skill asked for is not the customer's own anger.
    return "anger" if reading.furious and not situation.answers_skill else None


def _serve(requests: Sequence[str], bot: Definition, memory: Memory) -> Decision:
    if requests[0] not in bot.intents:
        return Decision("answer", "skill", memory, requests[0], skill=requests[0])
    answers = [name for name in requests if _can_answer(bot, name, memory)]
    waiting = [name for name in requests if _lacking(bot, name, memory)]
    if waiting:
        detail = _lacking(bot, waiting[0], memory)[0]
        # One that ends in a hand-off waits too, as nothing can be asked after it.
        waiting += [name for name in requests if name not in waiting and _goes_to_person(bot.intents[name])]
        answers = [name for name in answers if name not in waiting]
        asking = memory.model_copy(update={"waiting": waiting})
        return Decision("clarify", "missing_detail", asking, requests[0], answers, detail=detail)
    for name in requests:
        if _goes_to_person(bot.intents[name]):
            return Decision(
                "handoff",
                "intent_policy" if bot.intents[name].handoff else "no_answer",
                memory,
                name,
                answers,
            )
    return Decision("answer", "approved_answer", memory, requests[0], answers)


def _miss(
    memory: Memory, fresh: Memory, bot: Definition, choices: Sequence[str] = (), text: str = ""
) -> Decision:
    misses = memory.misses + 1
    topic = next(iter(memory.waiting), None)
    # Choices are still worth one try after a message that gave nothing to go on.
    if misses >= MISSES_BEFORE_HANDOFF + bool(choices and not topic and not memory.offered):
        return Decision("handoff", "repeated_misses", fresh, topic)
    missed = fresh.model_copy(update={"misses": misses})
    if topic:
        return _serve(memory.waiting, bot, missed)
    if choices:
        offering = missed.model_copy(update={"offered": list(choices), "unclear": text})
        return Decision("clarify", "narrow_lead", offering, choices=choices)
    return Decision("clarify", "not_understood", missed)


def _plausible(reading: Reading, bot: Definition) -> list[str]:
    choices = [
        ranked
        for ranked in reading.prediction.ranking[:MOST_CHOICES]
        if ranked.confidence >= PLAUSIBLE and not _intent(bot, ranked.intent).small_talk
    ]
    enough = sum(ranked.confidence for ranked in choices) >= WORTH_ASKING
    return [ranked.intent for ranked in choices] if enough else []


def picked(text: str, situation: Situation) -> str | None:
    offered = situation.memory.offered
    said = text.strip().casefold()
    if len(offered) == 1 and _YES.fullmatch(said.rstrip(".!")):
        return offered[0]
    for number, name in enumerate(offered, 1):
        if said in {str(number), f"{number}번", *map(str.casefold, situation.titles[name].values())}:
            return name
    return None


def _details_in(reading: Reading, bot: Definition) -> dict[str, str]:
    first = {entity.label: entity.text for entity in reversed(reading.entities)}
    return {name: first[bot.label_of(name)] for name in bot.details if bot.label_of(name) in first}


def _is_only_details(text: str, given: Mapping[str, str]) -> bool:
    # Hangul is counted as its letters, since two syllables can make a request.
    said, details = (sum(map(str.isalpha, words_of(words))) for words in (text, "".join(given.values())))
    return said - details <= _FILLER_LETTERS


def _intent(bot: Definition, name: str | None) -> Intent:
    """A skill, or no intent, has the defaults."""
    return bot.intents.get(name or "") or Intent()


def _lacking(bot: Definition, name: str, memory: Memory) -> list[str]:
    return [detail for detail in _intent(bot, name).needs if detail not in memory.details]


def _can_answer(bot: Definition, name: str, memory: Memory) -> bool:
    return bool(_intent(bot, name).answer) and not _lacking(bot, name, memory)


def _goes_to_person(intent: Intent) -> bool:
    return intent.handoff or not intent.answer
