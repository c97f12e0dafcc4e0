"""Counts tokens with a Hugging Face tokenizer."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from schemas.errors import UsageError
from transforms.resources import load_resource


class TokenCounter(NamedTuple):
    """The tokens of a text, and those such as `[CLS]` that the tokenizer adds to every text."""

    count: Callable[[str], int]
    added: int


def token_counter(name: str) -> TokenCounter:
    """Load a tokenizer by a model's name or folder, or from its tokenizer.json."""
    _tokenizer_class()
    if Path(name).is_dir():
        name = str(Path(name, "tokenizer.json"))
    if name.lower().endswith(".json") or Path(name).is_file():
        return load_resource(name, _from_file)
    return _from_hub(name)


def _tokenizer_class() -> Any:
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise UsageError(
            "--tokenizer needs: in docbeam's folder, run pip install '.[tokenizers]'"
        ) from error
    return Tokenizer


def _from_file(data: bytes) -> TokenCounter:
    try:
        return _counter(_tokenizer_class().from_str(data.decode("utf-8-sig")))
    except Exception as error:  # The library raises no narrower class.
        raise UsageError(f"not a tokenizer.json: {error}") from error


@lru_cache(maxsize=4)
def _from_hub(name: str) -> TokenCounter:
    try:
        return _counter(_tokenizer_class().from_pretrained(name))
    except Exception as error:
        raise UsageError(f"cannot load the tokenizer {name}: {error}") from error


def _counter(tokenizer: Any) -> TokenCounter:
    """Turn off cutting and padding to one length, which many published tokenizers have on."""
    # pip installs tokenizers 1.x by itself, but 0.x beside transformers.
    if hasattr(tokenizer, "compile"):
        encode = partial(tokenizer.compile().encode, padding=None, truncation=None)
    else:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        encode = tokenizer.encode
    return TokenCounter(lambda text: len(encode(text, add_special_tokens=False)), len(encode("")))
