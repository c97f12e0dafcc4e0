"""What docbeam records beside a reader that it trained. Reading it needs no torch."""

import json
import os
from dataclasses import asdict, dataclass

from schemas.errors import UsageError
from transforms.qa.conversion import Conversion, differences

DEFAULT_READER = "deepset/tinyroberta-squad2"
FORMAT_VERSION = 1
CARD_FILE, RELEVANCE_FILE = "docbeam.json", "relevance.safetensors"


@dataclass(frozen=True)
class Card:
    """How a reader was trained."""

    base: str
    conversion: Conversion
    # The tokens that were added to the vocabulary.
    tags: list[str]
    examples: int
    format_version: int = FORMAT_VERSION

    def to_json(self) -> str:
        """Return the content of the card's file."""
        return json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n"

    def warning(self, conversion: Conversion) -> str | None:
        """Say how some passages differ from those that the reader was trained on."""
        if not (other := differences(self.conversion, conversion)):
            return None
        return (
            "the reader was trained on passages that were converted differently "
            f"({'; '.join(other)}), so its answers may be worse"
        )


def model_file(reader: str, name: str) -> str | None:
    """Return the local path of a reader's file, or None if the reader has none."""
    if os.path.isdir(reader):
        path = os.path.join(reader, name)
        return path if os.path.isfile(path) else None
    from huggingface_hub import hf_hub_download

    try:
        return str(hf_hub_download(reader, name))
    except Exception:  # If the whole model is out of reach, loading it says so.
        return None


def read_card(reader: str) -> Card | None:
    """Return the card of a Hugging Face model or a folder, if docbeam trained it."""
    if not (path := model_file(reader, CARD_FILE)):
        return None
    try:
        with open(path, "rb") as file:
            stored = json.load(file)
        if stored["format_version"] <= FORMAT_VERSION:
            return Card(*(stored[name] for name in ("base", "conversion", "tags", "examples")))
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is damaged ({error})") from error
    raise UsageError(f"{reader} was trained by a newer docbeam; upgrade to use it")
