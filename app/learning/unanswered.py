"""The queue to label: what the bot was unsure of, in groups of similar messages."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from app.conversation import cues
from app.conversation.confirmation import says_unhelpful
from app.conversation.responder import Responder
from app.learning.labelling import example_text
from app.learning.shapes import MOST_MESSAGES, MessageGroup, MessageGroups, UnansweredMessage
from app.storage.labels import Labels
from nlp.intent.embedding import embed
from nlp.intent.grouping import group
from nlp.intent.prediction import Prediction, Ranked
from sangdam.runtime import Runtime

SUGGESTIONS = 3
# A reply to a follow-up question has the intent that asked, and a request for a person its own reason.
_MISSES = ("not_understood", "narrow_lead", "repeated_misses", "anger", "rule", "suggest_only")


def unanswered_groups(labels: Labels, responder: Responder, runtime: Runtime) -> MessageGroups:
    missed = [
        UnansweredMessage(conversation_id=row.conversation_id, number=row.number, text=text)
        for row in labels.missed(_MISSES, MOST_MESSAGES)
        if (text := example_text(row.text)) and not _only_reacts(text)
    ]
    # The bot may have learned since.
    predictions = responder.intents([message.text for message in missed])
    unsure = [pair for pair in zip(missed, predictions, strict=True) if pair[1].intent is None]
    if not unsure:
        return MessageGroups(unanswered=0, groups=[])
    vectors = embed(runtime.text_model("intent"), [message.text for message, _ in unsure])
    groups = [
        MessageGroup(
            messages=[unsure[row][0] for row in rows],
            suggestions=_closest([unsure[row][1] for row in rows], responder.definition.intents),
        )
        for rows in group(vectors, [prediction.confidence for _, prediction in unsure])
    ]
    return MessageGroups(unanswered=len(unsure), groups=groups)


def _only_reacts(text: str) -> bool:
    return says_unhelpful(text) or any(
        cue.match(text) for cue in (cues.NO, cues.NONE_OF_THESE, cues.NEVER_MIND)
    )


def _closest(predictions: Sequence[Prediction], intents: Collection[str]) -> list[Ranked]:
    means: defaultdict[str, float] = defaultdict(float)
    for prediction in predictions:
        for ranked in prediction.ranking:
            if ranked.intent in intents:
                means[ranked.intent] += ranked.confidence / len(predictions)
    best = sorted(means, key=lambda name: -means[name])[:SUGGESTIONS]
    return [Ranked(intent=name, confidence=round(means[name], 4)) for name in best]
