"""What a bot's intent model learns from: its examples, its skills' examples and its definition."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from app.bot.definition import Definition
from app.bot.folder import DEFINITION, EXAMPLES
from nlp.intent.example import OUT_OF_SCOPE, Example
from sangdam.cache import digest
from sangdam.errors import InvalidInput
from sangdam.skill import Skill

FEW_EXAMPLES = 5
FINGERPRINT = "fingerprint.txt"
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def enabled_skills(definition: Definition, installed: Mapping[str, Skill]) -> dict[str, Skill]:
    names = list(installed) if definition.skills == "all" else definition.skills
    for name in names:
        if name not in installed:
            raise InvalidInput(f"{DEFINITION} lists the skill {name!r}. Choose from {', '.join(installed)}.")
        if name in definition.intents:
            raise InvalidInput(
                f"{DEFINITION} has both a skill and an intent named {name!r}. Rename the intent."
            )
    return {name: installed[name] for name in names}


def lessons(
    definition: Definition, examples: Sequence[Example], skills: Mapping[str, Skill]
) -> tuple[list[Example], list[Example]]:
    """The examples, and the hints."""
    by_intent: dict[str, list[str]] = {name: [] for name in definition.intents}
    for example in examples:
        if example.intent in by_intent:
            by_intent[example.intent].append(example.text)
        elif example.intent != OUT_OF_SCOPE:
            raise InvalidInput(f"{EXAMPLES} has the intent {example.intent!r}, which {DEFINITION} lacks.")

    hints = []
    for name, intent in definition.intents.items():
        if not by_intent[name]:
            raise InvalidInput(f"{DEFINITION} has the intent {name!r}, for which {EXAMPLES} has no example.")
        spelt_out = _WORD_BREAK.sub(" ", name).strip().lower()
        texts = [*intent.title.values(), *([spelt_out] if re.search(r"[^\W\d]{2}", spelt_out) else [])]
        if len(by_intent[name]) < FEW_EXAMPLES:
            texts += intent.answer.values()
        hints += [Example(text, name) for text in texts]
    for_skills = [
        Example(text, name, f"the {name} skill") for name in skills for text in skills[name].examples
    ]
    return [*examples, *for_skills], hints


def fingerprint(folder: Path, definition: Definition, skills: Mapping[str, Skill]) -> str:
    """Changes when the model must be trained again. Rewording an answer does not change it."""
    return digest(
        (folder / EXAMPLES).read_bytes().splitlines(),
        sorted(definition.intents),
        sorted(definition.training.model_dump().items()),
        sorted((name, list(skill.examples)) for name, skill in skills.items()),
    )
