"""`sangdam chat`."""

from app.cli.options import BotOption


def chat(bot: BotOption = None) -> None:
    """Talk to a bot in the terminal."""
    from app.cli.chat_session import ChatSession
    from app.conversation.responder import open_responder
    from app.conversation.turn import Turns
    from app.settings import Settings
    from app.storage.conversations import Conversations
    from app.storage.database import Database
    from sangdam.runtime import Runtime

    settings = Settings()
    conversations = Conversations(Database(settings))
    responder = open_responder(bot, Runtime())
    responder.warm_up()
    ChatSession(Turns(responder, conversations, settings), responder.definition).run()
