"""From what a file holds to what a person reads there."""

import html
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from inscriptis import get_text
from inscriptis.model.config import ParserConfig

from sangdam.errors import InvalidInput

Cell = Any  # text, a number, a date, None, or whatever JSON can nest

_HANGUL_IN_CP949 = re.compile(rb"[\xa4\xb0-\xc8][\xa1-\xfe]")
_BLANKS = {"-", "--", "N/A", "n/a", "NULL", "NaN", "#N/A", "#NAME?", "#REF!", "#VALUE!"}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff]")
# Tags by name, so that <kim@shop.example> and "size <M>" stay text.
_MARKUP = re.compile(r"</(?:p|div|span|a|b|i|u|em|strong|font|li|td|h\d|body|html)>|<(?:p|br ?/?)>", re.I)
_ENTITY = re.compile(r"&#?\w{2,8};")
_WITH_LINKS = ParserConfig(display_links=True)


def decoded(path: Path) -> str:
    data = path.read_bytes()
    # Statistics cannot choose a code page from a few words: 배송 passes for Chinese, and I’m for Korean.
    encodings = ["utf_8", "utf_16", "utf_16_le", "cp949" if _HANGUL_IN_CP949.search(data) else "cp1252"]
    match = from_bytes(data, cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False).best()
    if match is None:
        raise InvalidInput(f"{path.name} is not text in an encoding that Sangdam reads. Save it as UTF-8.")
    return str(match)


def as_text(cell: Cell) -> str:
    """The whole value, for a format that has only text."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, dict | list | bool | float):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None else str(cell)


def valid_unicode(text: str) -> str:
    """JSON and YAML can hold half an emoji, which nothing can encode."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def plain(cell: Cell) -> str:
    """Composed and trimmed, and empty where an export only marks a blank."""
    if isinstance(cell, list):
        return "\n".join(filter(None, map(plain, cell)))
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = _INVISIBLE.sub("", valid_unicode(as_text(cell))).replace("\xa0", " ")
    text = unicodedata.normalize("NFC", "\n".join(text.splitlines())).strip()
    return "" if text in _BLANKS else text


def prose(cell: Cell, *, links: bool = False) -> str:
    """A message or an answer, without the HTML that a help desk wraps it in."""
    text = plain(cell)
    if _MARKUP.search(text):
        lines = get_text(text, _WITH_LINKS if links else None).splitlines()
        return plain("\n".join(" ".join(line.split()) for line in lines if line.strip()))
    return plain(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)) if "&" in text else text
