"""The API's own manual: the OpenAPI document, and Swagger UI from an installed package."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from flask import Blueprint, Response, current_app, send_from_directory

from app.settings import Settings
from app.web.access import allow
from app.web.openapi import Json, openapi_document
from app.web.responses import json_response

_OURS = Path(__file__).parent / "swagger"
_SWAGGER_UI = str(files("flask_openapi_swagger") / "templates" / "swagger")
# Swagger UI draws its icons from data addresses.
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


def docs_blueprint(settings: Settings) -> Blueprint:
    blueprint = Blueprint("docs", __name__)

    @cache
    def built() -> Json:
        return openapi_document(current_app, settings)

    @blueprint.get("/openapi.json")
    @allow("public")
    def document() -> Response:
        return json_response(built())

    @blueprint.get("/docs")
    @allow("public")
    def page() -> Response:
        response = send_from_directory(_OURS, "index.html")
        response.headers["Content-Security-Policy"] = _POLICY
        return response

    @blueprint.get("/docs/<path:name>")
    @allow("public")
    def asset(name: str) -> Response:
        return send_from_directory(_OURS if name == "start.js" else _SWAGGER_UI, name)

    return blueprint
