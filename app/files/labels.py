"""When two labels are the same one."""

import unicodedata

from app.bot.dataset import OUT_OF_SCOPE
from app.files import names

_OUT_OF_SCOPE = {"oos", "outofscope", "nlufallback", "nonodesdetected"}


def label_key(label: str) -> str:
    """Equal across case, spacing, letter width and a final full stop, and for all names of out-of-scope."""
    if names.squeezed(label) in _OUT_OF_SCOPE:
        return OUT_OF_SCOPE
    return "".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")
