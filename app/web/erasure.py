"""Erase a conversation or a customer."""

from flask import Blueprint, Response

from app.storage.erasure import Erased, Eraser
from app.web.access import allow
from app.web.openapi import documented
from app.web.responses import json_response


def erasure_blueprint(eraser: Eraser) -> Blueprint:
    blueprint = Blueprint("erasure", __name__, url_prefix="/v1/desk")

    @blueprint.delete("/conversations/<conversation_id>")
    @allow("admin")
    @documented("Erase a conversation for good, with its attachments", response=Erased)
    def erase_conversation(conversation_id: str) -> Response:
        return json_response(eraser.conversation(conversation_id))

    @blueprint.delete("/customers/<path:customer>")  # some shops' ids have slashes
    @allow("admin")
    @documented("Erase every conversation of a customer for good", response=Erased)
    def erase_customer(customer: str) -> Response:
        return json_response(eraser.customer(customer))

    return blueprint
