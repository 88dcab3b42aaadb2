"""The inbox API: find conversations, and work on them."""

from collections.abc import Sequence

from flask import Blueprint, Response, request

from app.bot.definition import Definition, built_in_rules
from app.conversation.agent_help import refuse_gaps
from app.conversation.responder import Responder
from app.conversation.turn_intake import safe_text
from app.settings import Settings
from app.storage.inbox import Inbox
from app.storage.staff import Staff
from app.storage.tables import ConversationRow, MessageRow
from app.web.access import allow, current_staff
from app.web.bodies import Model, read_fields, validated
from app.web.conversations import Cursor, with_links
from app.web.inbox_forms import (
    AgentReply,
    Closing,
    DeskMessage,
    Filter,
    Listing,
    Note,
    Opened,
    Reassignment,
    Summary,
)
from app.web.openapi import documented
from app.web.responses import json_response
from sangdam.errors import InvalidInput

_BUILT_IN_TEAMS = {rule.team for rule in built_in_rules().values() if rule.team}
_LOOK_BACK = 100  # of the customer's messages, for the one that was handed off


def inbox_blueprint(inbox: Inbox, staff: Staff, responder: Responder, settings: Settings) -> Blueprint:
    blueprint = Blueprint("inbox", __name__, url_prefix="/v1/desk/conversations")

    def sent(form: type[Model]) -> Model:
        return validated(form, read_fields(form, settings))

    def teams() -> list[str]:
        return sorted(_teams_of(responder.definition) | inbox.teams())

    def summary(conversation_id: str) -> Summary:
        return _summary(*inbox.one(conversation_id), responder.definition)

    @blueprint.get("")
    @allow("agent")
    @documented("List conversations, the most urgent and oldest first", query=Filter, response=Listing)
    def queue() -> Response:
        states = [state for given in request.args.getlist("state") for state in given.split(",") if state]
        given = {name: value for name, value in {**request.args.to_dict(), "state": states}.items() if value}
        wanted, bot = validated(Filter, given), responder.definition
        listed = inbox.listed(wanted.state, wanted.team, wanted.owner, wanted.limit)
        agents = [member.name for member in staff.members()]
        return json_response(
            Listing(conversations=[_summary(*one, bot) for one in listed], teams=teams(), agents=agents)
        )

    @blueprint.get("/<conversation_id>")
    @allow("agent")
    @documented("Read a conversation with its notes", query=Cursor, response=Opened)
    def opened(conversation_id: str) -> Response:
        after = validated(Cursor, {"after": request.args.get("after") or 0}).after
        found = summary(conversation_id)
        rule = (
            _rule(inbox.latest_of_customer(conversation_id, _LOOK_BACK)) if found.reason == "rule" else None
        )
        messages = [_shown(message) for message in inbox.messages(conversation_id, after)]
        return json_response(Opened(**dict(found), rule=rule, messages=messages))

    @blueprint.post("/<conversation_id>/claim")
    @allow("agent")
    @documented("Take a conversation that nobody else has", response=Summary)
    def claim(conversation_id: str) -> Response:
        inbox.claim(conversation_id, current_staff().name)
        return json_response(summary(conversation_id))

    @blueprint.post("/<conversation_id>/reply")
    @allow("agent")
    @documented("Reply to the customer, and so take over", request=AgentReply, response=Summary)
    def reply(conversation_id: str) -> Response:
        form = sent(AgentReply)
        refuse_gaps(form.text, responder.definition)
        inbox.reply(conversation_id, current_staff().name, safe_text(form.text, settings), form.message_id)
        return json_response(summary(conversation_id))

    @blueprint.post("/<conversation_id>/note")
    @allow("agent")
    @documented("Leave a note that only staff see", request=Note, response=Summary)
    def note(conversation_id: str) -> Response:
        inbox.note(conversation_id, current_staff().name, safe_text(sent(Note).text, settings))
        return json_response(summary(conversation_id))

    @blueprint.post("/<conversation_id>/reassign")
    @allow("agent")
    @documented("Change the team, the agent or the priority", request=Reassignment, response=Summary)
    def reassign(conversation_id: str) -> Response:
        form = sent(Reassignment)
        if form.team and form.team not in (known := [*teams(), summary(conversation_id).team]):
            raise InvalidInput(f"team: choose from {', '.join(sorted(set(known)))}.")
        inbox.reassign(conversation_id, form.team, form.agent, form.priority)
        return json_response(summary(conversation_id))

    @blueprint.post("/<conversation_id>/close")
    @allow("agent")
    @documented("Close a conversation", query=Closing, response=Summary)
    def close(conversation_id: str) -> Response:
        inbox.close(conversation_id, current_staff().name, validated(Closing, dict(request.args)).seen)
        return json_response(summary(conversation_id))

    @blueprint.post("/<conversation_id>/give-back")
    @allow("agent")
    @documented("Give a conversation back to the bot", response=Summary)
    def give_back(conversation_id: str) -> Response:
        inbox.give_back(conversation_id, current_staff().name)
        return json_response(summary(conversation_id))

    return blueprint


def _teams_of(bot: Definition) -> set[str]:
    named = [intent.team for intent in bot.intents.values()] + [rule.team for rule in bot.rules.values()]
    return {bot.team, *_BUILT_IN_TEAMS, *filter(None, named)}


def _summary(row: ConversationRow, preview: str, bot: Definition) -> Summary:
    derived = {
        "team": row.team or bot.team,
        "priority": row.priority or "normal",
        "handed_off_at": row.queued_at or row.handed_off_at,
        "preview": preview,
    }
    return Summary.model_validate(vars(row) | derived)


def _rule(newest_first: Sequence[MessageRow]) -> str | None:
    return next((route["rule"] for message in newest_first if (route := message.data.get("route"))), None)


def _shown(message: MessageRow) -> DeskMessage:
    return DeskMessage.model_validate(vars(message) | {"data": with_links(message)})
