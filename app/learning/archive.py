"""A bot's folder as one zip file: its text files and its trained model, and nothing else."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from app.bot.bot import current_model
from app.bot.folder import DEFINITION, EXAMPLES, MODEL, read_definition
from app.bot.learning import FINGERPRINT, enabled_skills, fingerprint
from app.storage.versions import Versions
from nlp.intent.model import CARD, WEIGHTS
from sangdam.cache import build_once, digest
from sangdam.errors import InvalidInput
from sangdam.runtime import Runtime
from sangdam.skill import Context, installed_skills


def pack(folder: Path, runtime: Runtime) -> bytes:
    """A folder without a current model is trained first. One that could not be served is refused."""
    definition = read_definition(folder)
    skills = enabled_skills(definition, installed_skills(Context(runtime)))
    model, _ = current_model(folder, definition, skills, runtime)
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name in (DEFINITION, EXAMPLES):
            archive.writestr(name, (folder / name).read_bytes())
        for name in (CARD, WEIGHTS):
            archive.writestr(f"{MODEL}/{name}", (model / name).read_bytes())
        archive.writestr(f"{MODEL}/{FINGERPRINT}", fingerprint(folder, definition, skills) + "\n")
    return packed.getvalue()


def source_digest(folder: Path) -> str:
    """Changes with the folder's content, but not with its place, its dates or its line ends."""
    paths = [folder / DEFINITION, folder / EXAMPLES, folder / MODEL / CARD]
    return digest([path.read_bytes().splitlines() if path.is_file() else None for path in paths])


def unpacked(versions: Versions, number: int, cache: Path) -> Path:
    closed = cache / "versions"
    closed.mkdir(mode=0o700, parents=True, exist_ok=True)  # examples may be customers' messages
    return build_once(
        closed / versions.get(number).checksum[:32], lambda folder: _unpack(versions.archive(number), folder)
    )


def export(versions: Versions, number: int, out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InvalidInput(f"{out} exists, and nothing is overwritten. Choose a new or empty --out.")
    _unpack(versions.archive(number), out)


def _unpack(archive: bytes, folder: Path) -> None:
    with ZipFile(BytesIO(archive)) as files:
        files.extractall(folder)
