"""The customer's chat page, and the script that puts it on a shop's site.

The page's behaviour is in static/chat, starting at main.js. The script's is in templates/widget.
"""

from flask import Blueprint, Response, render_template, request

from app.bot.definition import Definition
from app.conversation.responder import Responder
from app.web.access import allow


def page_policy(framed_by: list[str]) -> str:
    ancestors = " ".join(framed_by) or "'none'"
    return (
        "default-src 'self'; img-src 'self' blob:; object-src 'none'; "
        f"base-uri 'none'; form-action 'self'; frame-ancestors {ancestors}"
    )


def pages_blueprint(responder: Responder) -> Blueprint:
    """The active bot can change while serving, so each request looks its definition up."""
    blueprint = Blueprint("pages", __name__)

    @blueprint.get("/")
    @allow("public")
    def chat() -> str:
        return _chat_page(responder.definition, embedded=False)

    @blueprint.get("/widget")
    @allow("public")
    def embedded_chat() -> Response:
        definition = responder.definition
        policy = {"Content-Security-Policy": page_policy(definition.origins)}
        return Response(_chat_page(definition, embedded=True), headers=policy)

    @blueprint.get("/widget.js")
    @allow("public")
    def launcher() -> Response:
        bot = responder.definition.model_dump(include={"name", "language", "origins"})
        script = render_template("widget/launcher.js", bot=bot, style=render_template("widget/launcher.css"))
        response = Response(script, mimetype="text/javascript", headers={"Cache-Control": "no-cache"})
        response.add_etag()
        response.make_conditional(request)
        return response

    return blueprint


def _chat_page(definition: Definition, *, embedded: bool) -> str:
    # Anyone can read the page, so it gets only what it shows: no rule's patterns, no answers.
    bot = definition.model_dump(include={"name", "language", "welcome", "suggestions"})
    bot["titles"] = {name: intent.title for name, intent in definition.intents.items() if intent.title}
    return render_template("chat.html", bot=bot, embedded=embedded)
