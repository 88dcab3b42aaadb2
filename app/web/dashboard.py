"""The dashboard: its figures, their export and its page, whose behaviour is in static/desk/dashboard."""

from itertools import chain

from flask import Blueprint, Response, render_template, request

from app.dashboard.export import export
from app.dashboard.figures import Figures, figures
from app.dashboard.period import Period
from app.settings import Settings
from app.storage.database import Database
from app.web.access import allow
from app.web.bodies import validated
from app.web.openapi import documented
from app.web.responses import json_response


def dashboard_blueprint(database: Database, settings: Settings) -> Blueprint:
    blueprint = Blueprint("dashboard", __name__)

    @blueprint.get("/v1/desk/dashboard")
    @allow("agent")
    @documented("What became of the conversations that began in a period", query=Period, response=Figures)
    def dashboard() -> Response:
        return json_response(figures(database, _period(), settings.active_minutes))

    @blueprint.get("/v1/desk/dashboard.csv")
    @allow("admin")
    @documented("Those conversations as CSV, without their messages", query=Period)
    def dashboard_csv() -> Response:
        period = _period()
        pages = export(database, period, settings.active_minutes)
        # The first page is read before any header leaves, so an early failure is a plain error.
        response = Response(chain([next(pages)], pages), mimetype="text/csv")
        name = f"conversations-{period.start}-to-{period.end}.csv"
        response.headers.set("Content-Disposition", "attachment", filename=name)
        return response

    @blueprint.get("/desk/dashboard")
    @allow("agent")
    def page() -> str:
        return render_template("desk/dashboard.html")

    return blueprint


def _period() -> Period:
    return validated(Period, {name: value for name, value in request.args.items() if value})
