"""How an outline becomes passages."""

from dataclasses import dataclass
from typing import Literal

from schemas.errors import UsageError
from transforms.linearize.markdown_settings import MarkdownSettings
from transforms.options import option
from transforms.text.settings import ReferenceSettings

DEFAULT_MAX_WORDS = 100


@dataclass(frozen=True, kw_only=True)
class PassageSettings(MarkdownSettings, ReferenceSettings):
    """How an outline becomes passages."""

    split: Literal["packed", "leaf", "section", "document"] = option(
        "packed",
        "packed fills a passage with neighbouring blocks under one path; leaf gives each block "
        "its own; section gives one for each heading; document joins all the leaf passages",
    )
    max_words: int | None = option(
        None,
        "most words in a passage's text, path included; a Chinese or Japanese character is a word "
        f"(default: {DEFAULT_MAX_WORDS} for packed and leaf, no limit for section and document)",
        least=10,
    )
    max_tokens: int | None = option(
        None, "most tokens of --tokenizer in a passage's text, in place of --max-words", least=16
    )
    tokenizer: str | None = option(
        None, "for --max-tokens: a Hugging Face model name, a model folder or a tokenizer.json"
    )
    tags: Literal["plain", "keep", "delete", "token", "kind", "words"] = option(
        "plain",
        "how structure is written: plain punctuation, the source's tags, nothing, one common "
        "token, a token for each kind of tag, or words such as 'about'",
    )
    tag_token: str = option("<TAG>", "the common token of --tags token")
    tag_ends: Literal["both", "start", "end", "inner-both", "inner-start", "inner-end"] = option(
        "both", "which of start and end tags are written; inner- only those between two texts"
    )
    tag_table: str | None = option(
        None, "a TOML file of tokens for --tags kind, or of words for --tags words", file=True
    )
    table_style: Literal["row", "cell"] = option(
        "row", "row retrieves best; cell gives each value both header paths, for extractive readers"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.max_tokens is None) != (self.tokenizer is None):
            raise UsageError("--max-tokens and --tokenizer go together: give both or neither")
        if self.max_tokens and self.max_words:
            raise UsageError("give --max-words or --max-tokens, not both")
        if self.tag_token.split() != [self.tag_token]:
            raise UsageError(f"--tag-token must be one word, not {self.tag_token!r}")
        if self.tag_token != PassageSettings.tag_token and self.tags != "token":
            raise UsageError("--tag-token needs --tags token")
        if self.tag_ends != "both" and self.tags not in ("keep", "token", "kind"):
            raise UsageError("--tag-ends needs --tags keep, token or kind")
        if self.tag_table and self.tags not in ("kind", "words"):
            raise UsageError("--tag-table needs --tags kind or words")
