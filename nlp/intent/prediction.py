"""The classifier's answer."""

from pydantic import BaseModel, Field


class Ranked(BaseModel):
    intent: str
    confidence: float


class Prediction(BaseModel):
    intent: str | None = Field(description="Null when unsure.")
    confidence: float
    ranking: list[Ranked] = Field(description="Best first, and filled even when unsure.")
    model: str
