"""A conversation in the terminal. What customers and models write is printed as text, never as markup."""

import mimetypes
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from io import StringIO
from pathlib import Path

from rich.console import Console

from app.bot.definition import Definition
from app.conversation.turn import Turns
from app.conversation.turn_events import Delta, Done, Start
from app.conversation.turn_intake import Incoming
from app.storage.conversations import Credentials
from sangdam.errors import InvalidInput, SangdamError
from sangdam.skill import Attachment, in_language

HELP = "/attach FILE [TEXT] sends a file, /new starts again, /quit leaves. A number picks a choice."
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a terminal would obey these


class ChatSession:
    def __init__(self, turns: Turns, definition: Definition) -> None:
        self._turns = turns
        self._definition = definition
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._interactive = sys.stdin.isatty()
        self._credentials: Credentials | None = None
        self._choices: Sequence[str] = ()

    def run(self) -> None:
        if self._interactive:
            self._greet()
        for line in self._lines():
            if line == "/quit":
                return
            if line == "/new":
                self._credentials, self._choices = None, ()
                continue
            try:
                self._send(self._incoming(line))
            except SangdamError as error:
                print(f"Error: {error}", file=sys.stderr)
            except KeyboardInterrupt:
                if not self._interactive:
                    raise
                self._say("\n(stopped)", "dim")

    def _greet(self) -> None:
        bot = self._definition
        self._say(bot.name, "bold")
        self._say(HELP, "dim")
        if bot.welcome:
            self._say(f"\n{in_language(bot.welcome, bot.language)}", "cyan")
        self._offer(bot.suggestions.get(bot.language, ()))

    def _lines(self) -> Iterator[str]:
        if self._interactive:
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` history, and erases Hangul whole)
        try:
            while True:
                if line := input("\n> " if self._interactive else "").removeprefix("\ufeff").strip():
                    yield line
        except UnicodeDecodeError as error:
            raise InvalidInput(f"The input is not text in {error.encoding}. Save it as that.") from None
        except EOFError:
            if self._interactive:
                self._say("")  # Ctrl-D leaves the cursor after the prompt

    def _incoming(self, line: str) -> Incoming:
        command, _, rest = line.partition(" ")
        if command == "/attach":
            attachment, text = _attached(rest.strip())
            return Incoming(text, attachment, self._credentials)
        numbered = {str(number): choice for number, choice in enumerate(self._choices, 1)}
        return Incoming(numbered.get(line, line), credentials=self._credentials)

    def _send(self, incoming: Incoming) -> None:
        streamed = ""
        with closing(self._turns.take(incoming)) as events:
            for event in events:
                match event:
                    case Start():
                        self._credentials = Credentials(event.conversation_id, event.token)
                    case Delta():
                        streamed += event.text
                        self._say(event.text, "cyan", end="")
                    case Done():
                        self._finish(event, streamed)

    def _finish(self, done: Done, streamed: str) -> None:
        if streamed:
            self._say("")
        for reply in done.replies:
            if rest := reply.text.strip().removeprefix(streamed.strip()).strip():
                self._say(rest, "cyan")
        choices = [choice for reply in done.replies for choice in reply.data.get("choices", ())]
        self._offer(choices, shown=[line for reply in done.replies for line in reply.text.splitlines()])
        if done.state != "bot":
            handoff = f": team {done.route.team}, {done.route.priority} priority" if done.route else ""
            self._say(f"(Waiting for a person{handoff}. The bot is silent; /new starts again.)", "yellow")

    def _offer(self, choices: Sequence[str], shown: Sequence[str] = ()) -> None:
        self._choices = choices
        for number, choice in enumerate(choices, 1):
            if (line := f"{number}. {choice}") not in shown:
                self._say(line)

    def _say(self, text: str, style: str | None = None, end: str = "\n") -> None:
        self._console.print(_CONTROL.sub("", text), style=style, end=end)


def _attached(argument: str) -> tuple[Attachment, str]:
    """A path as it is typed, or quoted as a terminal writes a dropped file, and then any text."""
    rest = StringIO(argument)
    words = shlex.shlex(rest, posix=True)
    words.whitespace_split, words.commenters = True, ""
    try:
        name, text = (argument, "") if _is_file(argument) else (words.get_token(), rest.read())
        if not name:
            raise InvalidInput("Name the file, as in /attach photo.jpg")
        path = Path(name).expanduser()
        return Attachment(path.name, mimetypes.guess_type(path)[0] or "", path.read_bytes()), text.strip()
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read {argument}: {getattr(error, 'strerror', error)}.") from error


def _is_file(name: str) -> bool:
    return os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113  (Path raises on a long name)
