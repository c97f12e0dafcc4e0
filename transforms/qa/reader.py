"""An extractive model from Hugging Face, with a score for the relevance of a whole passage."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
import transformers
from safetensors.torch import load_file, save_file

from schemas.errors import UsageError
from transforms.qa.model_card import CARD_FILE, RELEVANCE_FILE, Card, model_file, read_card
from transforms.qa.windows import Window, Windows

# Few distinct shapes let the CPU's kernels be reused.
_PADDED_TO = 8
_BATCH_TOKENS = 4096
# Tokens of padding that cost less than one more pass through the model.
_WASTE = 48


class Logits(NamedTuple):
    """A window's scores: for each token of its passage as an answer's first and last, and whole."""

    starts: torch.Tensor
    ends: torch.Tensor
    relevance: torch.Tensor
    # What a span must beat: the score of the first token, which stands for "no answer here".
    no_answer: torch.Tensor


class Reader:
    """Loads a model by its name or folder. `trainable` also takes one that cannot answer yet."""

    def __init__(self, name: str, *, trainable: bool = False) -> None:
        self.name = name = os.path.expanduser(name)
        self.tokenizer, self.model = _load(name, trainable)
        self.card = read_card(name)
        self.windows = Windows(self.tokenizer)
        self.device = _best_device()
        self.model.to(self.device).eval()
        self.relevance: torch.nn.Linear | None = None
        if self.card or trainable:
            self.relevance = self._relevance_head().to(self.device)
        self._bfloat16 = _has_bfloat16(self.device)
        if self._bfloat16 and not trainable:
            # Or the weights would be converted again in every pass.
            for module in self.model.modules():
                if isinstance(module, torch.nn.Linear):
                    module.bfloat16()

    def logits(self, windows: Sequence[Window]) -> list[Logits]:
        """Run the model on some windows."""
        found: dict[int, Logits] = {}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            for batch in _batches(windows):
                inputs = self._padded([windows[number] for number in batch])
                output = self.model(**inputs, output_hidden_states=self.relevance is not None)
                starts, ends = output.start_logits.float(), output.end_logits.float()
                no_answer = starts[:, 0] + ends[:, 0]
                if self.relevance is None:
                    relevance = -no_answer
                else:
                    relevance = self.relevance(output.hidden_states[-1][:, 0]).float()[:, 0]
                for row, number in enumerate(batch):
                    window = windows[number]
                    own = slice(window.first, window.first + len(window.offsets))
                    found[number] = Logits(
                        starts[row, own], ends[row, own], relevance[row], no_answer[row]
                    )
        return [found[number] for number in range(len(windows))]

    def save(self, folder: str, card: Card) -> None:
        """Write a folder that `transformers` also loads as it is."""
        assert self.relevance is not None
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.relevance.state_dict(), os.path.join(folder, RELEVANCE_FILE))
        with open(os.path.join(folder, CARD_FILE), "w", encoding="utf-8") as file:
            file.write(card.to_json())

    def _relevance_head(self) -> torch.nn.Linear:
        head = torch.nn.Linear(self.model.config.hidden_size, 1, bias=False)
        if self.card:
            if not (path := model_file(self.name, RELEVANCE_FILE)):
                raise UsageError(f"the reader {self.name} has lost its {RELEVANCE_FILE}")
            head.load_state_dict(load_file(path))
        elif isinstance(spans := getattr(self.model, "qa_outputs", None), torch.nn.Linear):
            # It starts as the opposite of "no answer here", which the model may know already.
            head.load_state_dict({"weight": -spans.weight.sum(0, keepdim=True) / 2})
        return head

    def _padded(self, windows: list[Window]) -> dict[str, torch.Tensor]:
        width = _rounded(max(window.size for window in windows))
        fillers = {"input_ids": self.tokenizer.pad_token_id or 0}
        rows = [{**window.inputs, "attention_mask": [1] * window.size} for window in windows]
        return {
            name: torch.tensor(
                [row[name] + [fillers.get(name, 0)] * (width - len(row[name])) for row in rows],
                device=self.device,
            )
            for name in rows[0]
        }


def _load(name: str, trainable: bool) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = transformers.AutoModelForQuestionAnswering.from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # The libraries raise many classes.
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"cannot load the reader {name} as a folder or a Hugging Face model: {cause}"
        ) from error
    if report["missing_keys"] and not trainable:
        raise UsageError(
            f"{name} is not trained to answer questions; give it to `docbeam train-reader --base`"
        )
    if not tokenizer.is_fast:
        raise UsageError(f"the tokenizer of {name} gives no offsets; it needs a tokenizer.json")
    return tokenizer, model


def _best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _has_bfloat16(device: torch.device) -> bool:
    """Tell whether the hardware computes in bfloat16, which is then three times as fast."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _rounded(size: int) -> int:
    return -(-size // _PADDED_TO) * _PADDED_TO


def _batches(windows: Sequence[Window]) -> Iterator[list[int]]:
    """Group windows of about one length."""
    batch: list[int] = []
    width = waste = 0
    for number in sorted(range(len(windows)), key=lambda number: -windows[number].size):
        size = _rounded(windows[number].size)
        waste += width - size
        if batch and (waste > _WASTE or (len(batch) + 1) * width > _BATCH_TOKENS):
            yield batch
            batch = []
        if not batch:
            width, waste = size, 0
        batch.append(number)
    if batch:
        yield batch
