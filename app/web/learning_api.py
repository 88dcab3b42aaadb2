"""The JSON API of the learning loop."""

from io import BytesIO

from flask import Blueprint, Response, send_file

from app.conversation.responder import Responder
from app.learning.labelling import label
from app.learning.loop import Learning
from app.learning.shapes import Correction, Labelled, Labelling, LearningStatus, MessageGroups
from app.settings import Settings
from app.storage.labels import Labels
from app.storage.tables import LAST_NUMBER
from app.web.access import allow, current_staff
from app.web.bodies import read_fields, validated
from app.web.openapi import documented
from app.web.responses import json_response

_NUMBER = f"<int(max={LAST_NUMBER}):number>"


def labels_blueprint(labels: Labels, responder: Responder, settings: Settings) -> Blueprint:
    blueprint = Blueprint("labels", __name__, url_prefix="/v1/desk")

    def store(fields: dict[str, object]) -> Response:
        return json_response(label(validated(Labelling, fields), current_staff().name, labels, responder))

    @blueprint.post("/learning/labels")
    @allow("admin")
    @documented("Label messages with an intent, which may be new", request=Labelling, response=Labelled)
    def label_messages() -> Response:
        return store(read_fields(Labelling, settings))

    @blueprint.post(f"/conversations/<conversation_id>/messages/{_NUMBER}/intent")
    @allow("agent")
    @documented("Correct the intent of a customer's message", request=Correction, response=Labelled)
    def correct_intent(conversation_id: str, number: int) -> Response:
        intent = validated(Correction, read_fields(Correction, settings)).intent
        return store({"intent": intent, "messages": [{"conversation_id": conversation_id, "number": number}]})

    return blueprint


def learning_blueprint(learning: Learning) -> Blueprint:
    blueprint = Blueprint("learning", __name__, url_prefix="/v1/desk/learning")

    @blueprint.get("")
    @allow("admin")
    @documented("The bot's versions, and what waits to be learned", response=LearningStatus)
    def learning_status() -> Response:
        return json_response(learning.status())

    @blueprint.get("/groups")
    @allow("admin")
    @documented("The messages that the bot was unsure of, in groups", response=MessageGroups)
    def unanswered_groups() -> Response:
        return json_response(learning.groups())

    @blueprint.post("/retrain")
    @allow("admin")
    @documented("Train a new version in the background, without activating it", response=LearningStatus)
    def retrain() -> Response:
        learning.retrain(current_staff().name)
        return learning_status()

    @blueprint.post(f"/versions/{_NUMBER}/activate")
    @allow("admin")
    @documented("Switch to a version", response=LearningStatus)
    def activate_version(number: int) -> Response:
        learning.bot.activate(number)
        return learning_status()

    @blueprint.post("/rollback")
    @allow("admin")
    @documented("Undo the latest switch", response=LearningStatus)
    def roll_back() -> Response:
        learning.bot.roll_back()
        return learning_status()

    @blueprint.get(f"/versions/{_NUMBER}/export")
    @allow("admin")
    @documented("Download a version's folder as a zip file")
    def export_version(number: int) -> Response:
        archive = BytesIO(learning.versions.archive(number))
        response = send_file(
            archive, "application/zip", as_attachment=True, download_name=f"bot-{number}.zip"
        )
        response.headers["Cache-Control"] = "no-store"
        return response

    return blueprint
