"""What the learning API takes and gives."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from app.bot.fields import Texts
from app.storage.tables import LAST_NUMBER, in_utc
from nlp.intent.prediction import Ranked

MOST_MESSAGES = 500  # in the queue, and in one request to label

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class MessageKey(BaseModel):
    conversation_id: str
    number: int = Field(ge=1, le=LAST_NUMBER)


class UnansweredMessage(MessageKey):
    text: str


class MessageGroup(BaseModel):
    messages: list[UnansweredMessage]
    suggestions: list[Ranked] = Field(description="The bot's closest intents, best first.")


class MessageGroups(BaseModel):
    unanswered: int
    groups: list[MessageGroup] = Field(description="Most worth labelling first.")


class NewIntent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: Texts = {}
    answer: Texts = Field({}, description="Without one, a person takes over.")
    team: Name | None = None


class Correction(BaseModel):
    intent: Name = Field(description="`oos` marks what the bot should not answer.")


class Labelling(Correction):
    messages: list[MessageKey] = Field(min_length=1, max_length=MOST_MESSAGES)
    new_intent: NewIntent | None = Field(None, description="Makes the intent, if the bot lacks it.")


class Labelled(BaseModel):
    intent: str
    labelled: int


class Tally(BaseModel):
    right: int = Field(0, description="Leaving an `oos` message unanswered is right.")
    wrong: int = 0
    unanswered: int = 0


class ComparedRows(BaseModel):
    name: Literal["new labels", "earlier examples"]
    count: int
    old: Tally
    new: Tally


class Comparison(BaseModel):
    against: int = Field(description="The version that it was trained from.")
    rows: list[ComparedRows]


class BotVersion(BaseModel):
    number: int
    origin: Literal["folder", "retrain"]
    author: str | None
    created_at: Annotated[datetime, AfterValidator(in_utc)]
    active: bool
    headline: str
    comparison: Comparison | None


class TrainingState(BaseModel):
    state: Literal["idle", "running", "failed"]
    error: str | None = None


class LearningStatus(BaseModel):
    pending_labels: int = Field(description="Those that the active version was not trained on.")
    pending_intents: list[str]
    training: TrainingState
    versions: list[BotVersion] = Field(description="Newest first.")
    rollback_to: int | None = Field(description="The version that a rollback would bring back.")
