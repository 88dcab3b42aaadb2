"""What the shop lets the bot do with a decision. Pure, like the decision."""

from dataclasses import replace

from app.bot.definition import Definition
from app.conversation.decision import Decision


def within_policy(decision: Decision, bot: Definition) -> Decision:
    if bot.suggest_only:
        handed_off = decision.handed_off("suggest_only", decision.intent)
        return replace(handed_off, answers=(), held=decision.answers, held_question=decision.detail)
    asking_for = decision.memory.waiting if decision.detail else []
    barred = [name for name in [*decision.answers, *asking_for] if not bot.allows(name)]
    if not barred:
        return decision
    return replace(
        decision.handed_off("not_allowed", barred[0]),
        answers=[name for name in decision.answers if name not in barred],
        held=[name for name in decision.answers if name in barred],
    )
