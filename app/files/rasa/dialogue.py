"""What a Rasa bot does on hearing an intent, where that does not depend on the conversation so far."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.files.rasa.project import Story

Actions = tuple[str, ...]

# These answer the bot's question, so what follows them is true only after that question.
_REPLIES = {"affirm", "confirm", "deny", "inform", "no", "yes"}


@dataclass
class Turn:
    intents: list[str]
    conditional: bool = False
    actions: list[str] = field(default_factory=list)


def reactions(rules: list[Story], stories: list[Story]) -> dict[str, set[Actions]]:
    """Rules outrank stories, and a story's opening outranks its later turns. Several mean a disagreement."""
    ranks: list[defaultdict[str, set[Actions]]] = [defaultdict(set) for _ in range(3)]
    for is_rule, story in [(True, rule) for rule in rules] + [(False, story) for story in stories]:
        for place, turn in enumerate(_free_turns(story)):
            if turn.actions and not (is_rule and place):
                for intent in turn.intents:
                    if not place or intent not in _REPLIES:
                        ranks[0 if is_rule else 2 if place else 1][intent].add(tuple(turn.actions))
    return {**ranks[2], **ranks[1], **ranks[0]}


def _free_turns(story: Story) -> Iterator[Turn]:
    """Turns until the story depends on a slot, an entity, a form, custom code or a question of the bot's."""
    if any(step.active_loop or step.slot_was_set for step in story.condition):
        return
    for turn in _turns(story):
        if turn.conditional:
            return
        yield turn
        if any(not action.startswith("utter_") or action.startswith("utter_ask") for action in turn.actions):
            return


def _turns(story: Story) -> list[Turn]:
    turns: list[Turn] = []
    for step in story.steps:
        if heard := [each for each in (step, *step.alternatives) if each.intent or each.user]:
            turns.append(Turn([each.intent for each in heard], any(each.entities for each in heard)))
        elif not turns:
            return []
        elif step.action or step.bot:
            turns[-1].actions.append(step.action or "bot")
        elif all(action.startswith("utter_") for action in turns[-1].actions):
            turns[-1].conditional |= bool(step.slot_was_set or step.alternatives)
    return turns
