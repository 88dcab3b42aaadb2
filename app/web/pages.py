"""The customer's chat page. Its behaviour is in static/chat, starting at main.js."""

from flask import Blueprint, render_template

from app.bot.definition import Definition
from app.web.access import allow


def pages_blueprint(definition: Definition) -> Blueprint:
    blueprint = Blueprint("pages", __name__)
    # Anyone can read the page, so it gets only what it shows: no rule's patterns, no answers.
    bot = definition.model_dump(include={"name", "language", "welcome", "suggestions"})
    bot["titles"] = {name: intent.title for name, intent in definition.intents.items() if intent.title}

    @blueprint.get("/")
    @allow("public")
    def chat() -> str:
        return render_template("chat.html", bot=bot)

    return blueprint
