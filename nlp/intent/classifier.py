"""Classify messages with a trained model."""

from collections.abc import Collection, Sequence

import numpy as np

from nlp.intent.confidence import leaders
from nlp.intent.embedding import embed
from nlp.intent.model import IntentModel
from nlp.intent.ngrams import ngrams_of, script_of
from nlp.intent.passages import passages
from nlp.intent.prediction import Prediction, Ranked
from sangdam.runtime import Runtime

RANKING = 5
# A message in a script that the examples lack shares no n-grams with them, so it scores lower for the same
# meaning. This gain calibrated best between the English and Korean training sets of MASSIVE.
FOREIGN_GAIN = 1.3
_TEXTS_AT_ONCE = 256


class IntentClassifier:
    def __init__(self, model: IntentModel, runtime: Runtime, small_talk: Collection[str] = ()) -> None:
        self.card = model.card
        self.name = "+".join(self.card.encoders.values())
        self._head = model.head
        self._runtime = runtime
        self._small_talk = small_talk

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        readings = [self._readings(text) for text in texts]
        pieces = [piece for reading in readings for piece in reading]
        predictions = (
            prediction
            for start in range(0, len(pieces), _TEXTS_AT_ONCE)
            for prediction in self._predict_whole(pieces[start : start + _TEXTS_AT_ONCE])
        )
        return [max((next(predictions) for _ in reading), key=self._importance) for reading in readings]

    def _readings(self, text: str) -> list[str]:
        if len(text) <= self.card.longest:
            return [text]
        pieces = passages(text, self.card.usual_length) or [""]
        return [text, *pieces] if len(text) <= 4 * self.card.longest else pieces

    def _importance(self, prediction: Prediction) -> tuple[bool, float]:
        is_request = prediction.intent is not None and prediction.intent not in self._small_talk
        return is_request, prediction.confidence

    def _predict_whole(self, texts: Sequence[str]) -> list[Prediction]:
        vectors = [embed(self._runtime.text_model(*encoder), texts) for encoder in self.card.encoders.items()]
        scores = self._head.score(vectors, [ngrams_of(text) for text in texts])
        scripts = [script_of(text) for text in texts]
        scores *= np.array([[1 if script in self.card.scripts else FOREIGN_GAIN] for script in scripts])
        best, own, rival = leaders(scores, RANKING)
        # Text with no letter, such as an emoji or a bare number, makes no request.
        confidences = self.card.confidence(own, rival) * np.array(
            [[script is not None] for script in scripts]
        )
        return list(map(self._prediction, best.tolist(), confidences.round(4).tolist()))

    def _prediction(self, best: list[int], confidences: list[float]) -> Prediction:
        ranking = [
            Ranked(intent=self.card.intents[index], confidence=confidence)
            for index, confidence in zip(best, confidences, strict=True)
        ]
        leader = ranking[0]
        intent = leader.intent if leader.confidence > self.card.threshold else None
        return Prediction(intent=intent, confidence=leader.confidence, ranking=ranking, model=self.name)
