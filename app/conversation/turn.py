"""One turn, for every interface: mask, store, respond, store, reply."""

import hashlib
import secrets
from collections.abc import Generator
from contextlib import closing, suppress
from uuid import UUID

from app.conversation.responder import Responder
from app.conversation.turn_events import Delta, Done, Start, deltas
from app.conversation.turn_intake import Incoming, safe_to_store
from app.conversation.turn_order import Queues
from app.settings import Settings
from app.storage.conversations import Conversations, Credentials, Exchange
from sangdam.skill import Message


class Turns:
    def __init__(self, responder: Responder, conversations: Conversations, settings: Settings) -> None:
        self._responder = responder
        self._conversations = conversations
        self._settings = settings
        self._queues = Queues()

    def take(self, incoming: Incoming) -> Generator[Start | Delta | Done, None, None]:
        """Closing the generator stops a streamed reply. A repeat of the message starts it anew."""
        if incoming.credentials:
            self._conversations.check(incoming.credentials)
        incoming = safe_to_store(incoming, self._settings)
        credentials = incoming.credentials or _new_credentials(incoming)
        with self._queues.at_the_front_of(credentials.conversation_id):
            exchange = self._conversations.receive(
                credentials, incoming.text, incoming.attachment, incoming.message_id, incoming.customer
            )
            with closing(self._answer(credentials.conversation_id, exchange, incoming)) as answering:
                try:
                    yield Start(**vars(credentials), text=exchange.text)
                except GeneratorExit:
                    # A customer who reports a stolen card and closes the page must still reach a person.
                    next(answering, None)
                    raise
                exchange = yield from answering
        route = exchange.route
        yield Done(
            **vars(credentials),
            text=exchange.text,
            state=exchange.state,
            intent=route.intent if route else None,
            skill=route.skill if route else None,
            replies=list(exchange.replies),
            route=route,
        )

    def _answer(
        self, conversation_id: str, exchange: Exchange, incoming: Incoming
    ) -> Generator[Delta, None, Exchange]:
        if not exchange.pending:
            return exchange
        memory, history = self._conversations.recall(conversation_id, before=exchange.number)
        language = incoming.language or self._responder.definition.language
        message = Message(exchange.text, language, incoming.attachment, history)
        outcome = yield from deltas(self._responder.respond(message, memory))
        return self._conversations.answer(conversation_id, exchange.number, outcome)


def _new_credentials(first: Incoming) -> Credentials:
    """The sender of a repeated first message has no token yet, so its id has to stand in for one.

    Only a random UUID is fit for that. Two customers who both send "hi" as message 1 stay apart.
    """
    seed = secrets.token_hex()
    with suppress(ValueError):
        if UUID(first.message_id or "").version == 4:
            seed = f"{first.message_id} {first.text}"
    derived = hashlib.sha512(seed.encode()).hexdigest()
    return Credentials(conversation_id=derived[:32], token=derived[-48:])
