"""Rules that hand a conversation off, whatever the classifier says."""

import re
from dataclasses import dataclass

from app.bot.definition import Definition, Priority, Rule, built_in_rules
from app.conversation.cues import affirms

_URGENCY = ["urgent", "high", "normal", "low"]


@dataclass(frozen=True)
class Match:
    name: str
    team: str
    priority: Priority


class Rules:
    def __init__(self, definition: Definition) -> None:
        rules = built_in_rules()
        for name, own in definition.rules.items():
            patterns = [*rules.get(name, Rule()).patterns, *own.patterns]
            rules[name] = rules.get(name, own).model_copy(
                update=own.model_dump(exclude_unset=True) | {"patterns": patterns}
            )
        self._patterns = [
            (re.compile(pattern, re.IGNORECASE), Match(name, rule.team or definition.team, rule.priority))
            for name, rule in sorted(rules.items(), key=lambda named: _URGENCY.index(named[1].priority))
            if rule.enabled
            for pattern in rule.patterns
        ]

    def match(self, text: str) -> Match | None:
        """The most urgent rule that the text meets."""
        return next((match for pattern, match in self._patterns if affirms(pattern, text)), None)


def most_urgent(*priorities: Priority) -> Priority:
    return min(priorities, key=_URGENCY.index)
