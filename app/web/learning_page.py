"""The desk's learning page. Its behaviour is in static/desk/learning, starting at main.js."""

from flask import Blueprint, render_template

from app.web.access import allow


def learning_page_blueprint() -> Blueprint:
    blueprint = Blueprint("learning_page", __name__)

    @blueprint.get("/desk/learning")
    @allow("admin")
    def learning() -> str:
        return render_template("desk/learning.html")

    return blueprint
