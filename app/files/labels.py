"""When two labels are the same one."""

from app.bot.dataset import OUT_OF_SCOPE
from app.files import names

_OUT_OF_SCOPE = {"oos", "outofscope", "nlufallback", "nonodesdetected"}


def label_key(label: str) -> str:
    """Equal for labels that differ only by case or spacing, and for all spellings of out-of-scope."""
    return OUT_OF_SCOPE if names.squeezed(label) in _OUT_OF_SCOPE else "".join(label.casefold().split())
