"""Which of the details that a customer gave belong to which request."""

from collections.abc import Mapping, Sequence
from itertools import islice

from app.bot.definition import Definition
from app.conversation import cues
from app.conversation.memory import Memory
from app.conversation.reading import Reading
from nlp.entities.entity import Entity
from nlp.intent.ngrams import words_of

_FILLER_LETTERS = 4  # as in "it is A-20391": too few to change the topic


def with_details(memory: Memory, reading: Reading, bot: Definition) -> Memory:
    """Of two order numbers for one request neither is taken, so the bot asks which."""
    values = _values(reading.entities, bot, reading.text)
    earlier = {} if cues.ANOTHER.search(reading.text) else memory.details
    kept = {name: value for name, value in earlier.items() if name not in values}
    bound = {name: memory.bound[name] for name in memory.waiting if name in memory.bound}
    if len(reading.requests) > 1:
        bound |= {
            name: sole_details(reading.entities, bot, words) for name, words in reading.requests.items()
        }
    else:
        bound = {name: details for name, details in bound.items() if name not in reading.requests}
    return Memory(
        language=reading.language, details=kept | _sole(values), bound=bound, answered=memory.answered
    )


def given_details(reading: Reading, bot: Definition) -> dict[str, str]:
    return sole_details(reading.entities, bot, reading.text)


def sole_details(entities: Sequence[Entity], bot: Definition, words: str | None = None) -> dict[str, str]:
    return _sole(_values(entities, bot, words))


def is_only_details(text: str, given: Mapping[str, str]) -> bool:
    # Hangul is counted as its letters, since two syllables can make a request.
    said, details = (sum(map(str.isalpha, words_of(words))) for words in (text, "".join(given.values())))
    return said - details <= _FILLER_LETTERS


def _values(entities: Sequence[Entity], bot: Definition, words: str | None) -> dict[str, list[str]]:
    """At most two for each detail, which is enough to see that there are several."""
    values = {}
    for name in bot.details:
        texts = {
            entity.text.upper(): entity.text for entity in entities if entity.label == bot.label_of(name)
        }
        if found := list(islice((text for text in texts.values() if words is None or text in words), 2)):
            values[name] = found
    return values


def _sole(values: Mapping[str, list[str]]) -> dict[str, str]:
    return {name: found[0] for name, found in values.items() if len(found) == 1}
