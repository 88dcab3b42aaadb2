"""What a photo shows, in the labels that the model was trained on."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from scipy.special import softmax

from sangdam.runtime import Runtime
from vision.decoding import decode
from vision.preprocessing import pixel_values

MODEL = "image"
TOP = 5
PIXELS = 500_000  # ample for a model that sees 224 or 384 a side
MOST_ELONGATED = 4


class ScoredLabel(BaseModel):
    label: str
    score: float


class ImageLabels(BaseModel):
    labels: list[ScoredLabel] = Field(description="Best first.")
    model: str


def classify(runtime: Runtime, files: Sequence[bytes]) -> list[ImageLabels]:
    images = [decode(content, PIXELS, MOST_ELONGATED) for content in files]  # a bad file waits for no model
    model = runtime.image_model(MODEL)
    names = model.config["id2label"]
    results = []
    for logits in model.network([pixel_values(image, model.preprocessing) for image in images]):
        scores = softmax(logits)
        best = [
            ScoredLabel(label=names[str(at)], score=float(scores[at])) for at in (-scores).argsort()[:TOP]
        ]
        results.append(ImageLabels(labels=best, model=model.source))
    return results
