"""Find a model's published files: in a folder, in the Hugging Face cache, or by downloading them."""

from pathlib import Path

_DESCRIPTIONS = ["*.json", "*.jinja", "*.model", "*.spm", "*.txt"]
# The first form that a model has is the only one fetched.
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]


def find(source: str) -> Path | None:
    """The model's folder if it is on this machine. Opens no connection."""
    if Path(source).is_dir():
        return Path(source).resolve()
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(source, "config.json")
    except ValueError:  # neither a folder nor a well-formed hub id
        return None
    return Path(config).parent if isinstance(config, str) and _has_weights(Path(config).parent) else None


def download(source: str) -> Path:
    from huggingface_hub import snapshot_download

    # Weights come last, so that their presence means a whole download.
    for patterns in [_DESCRIPTIONS, *([weights] for weights in _WEIGHTS)]:
        folder = Path(snapshot_download(source, allow_patterns=patterns))
        if _has_weights(folder):
            return folder
    raise FileNotFoundError(f"{source} has no PyTorch weights")


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)
