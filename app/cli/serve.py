"""`sangdam serve`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from app.cli.options import BotOption

if TYPE_CHECKING:
    from flask import Flask


def serve(
    bot: BotOption = None,
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Serve the web chat and the JSON API."""
    from app.server import Server
    from app.settings import Settings
    from sangdam.settings import RuntimeSettings

    settings, runtime_settings = Settings(), RuntimeSettings()

    def load() -> "Flask":
        from app.conversation.responder import open_responder
        from app.storage.conversations import Conversations
        from app.storage.database import Database
        from app.web.factory import create_app
        from sangdam.runtime import Runtime

        conversations = Conversations(Database(settings))
        responder = open_responder(bot, Runtime(runtime_settings))
        app = create_app(responder, conversations, settings)
        responder.warm_up()
        return app

    Server(load, settings, host, port).run()
