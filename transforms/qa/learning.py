"""Fine-tunes a reader to pick the right passage and the right span, under one summed loss."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from transformers import AddedToken

from transforms.qa.dataset import Row
from transforms.qa.reader import Logits, Reader
from transforms.qa.windows import Window

# New weights must move further than those that are trained already.
_NEW_WEIGHTS_RATE = 20
_WARM_UP_SHARE = 0.1
# Past this, a question gets no more negatives, though always one.
_TOKENS_OF_A_QUESTION = 512


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train."""

    epochs: int
    batch_size: int
    learning_rate: float
    negatives: int
    seed: int

    def steps(self, examples: int) -> int:
        """Return the number of updates."""
        return self.epochs * math.ceil(examples / self.batch_size)


class Group(NamedTuple):
    """A question's windows. The first has the answer, between two of its passage's tokens."""

    windows: list[Window]
    first: int
    last: int


def make_group(reader: Reader, example: Row, negatives: int, chance: random.Random) -> Group | None:
    """Return None if the answer has no token of its own."""
    cut, question = reader.windows.cut, reader.windows.shorten(example["question"])
    answers = example["answers"]
    number = chance.randrange(len(answers["text"]))
    text, start = answers["text"][number], answers["answer_start"][number]
    own = cut(question, example["context"])
    holding = [(tokens, w) for w in own if (tokens := w.tokens_of(start, start + len(text)))]
    if not holding:
        return None
    (first, last), right = max(holding, key=lambda each: each[0][1] - each[0][0])
    # The other windows of a long passage are as hard as negatives get.
    wrong = [w for w in own if text not in w.shown and all(w is not h for _, h in holding)][:1]
    hardest = example["negatives"][: negatives + 2]
    for passage in chance.sample(hardest, min(negatives, len(hardest))):
        wrong += cut(question, passage)[:1]
    windows = [right]
    for window in wrong[:negatives]:
        size = sum(each.size for each in windows) + window.size
        if len(windows) == 1 or size <= _TOKENS_OF_A_QUESTION:
            windows.append(window)
    return Group(windows, first, last)


def group_losses(group: Group, logits: Sequence[Logits]) -> torch.Tensor:
    """Return the losses of retrieval and of reading.

    A span competes with those of the wrong passages too, so that scores compare across passages.
    """
    starts, ends, relevances, _ = zip(*logits, strict=True)
    retrieval = -torch.stack(relevances).log_softmax(0)[0]
    reading = torch.cat(starts).log_softmax(0)[group.first]
    reading = -(reading + torch.cat(ends).log_softmax(0)[group.last]) / 2
    return torch.stack([retrieval, reading])


def add_tags(reader: Reader, tags: Sequence[str]) -> list[int]:
    """Make each tag one token, starting as the mean of those it was cut into. Return their ids."""
    tokenizer = reader.tokenizer
    tags = [tag for tag in tags if tag not in tokenizer.all_special_tokens]
    pieces = {tag: tokenizer.encode(tag, add_special_tokens=False) for tag in tags}
    tokenizer.add_tokens([AddedToken(tag, lstrip=True, normalized=False) for tag in tags])
    if len(tokenizer) > reader.model.get_input_embeddings().num_embeddings:
        reader.model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    ids: list[int] = tokenizer.convert_tokens_to_ids(tags)
    with torch.no_grad():
        table = reader.model.get_input_embeddings().weight
        for tag, number in zip(tags, ids, strict=True):
            table[number] = table[pieces[tag] or [number]].mean(0)
    return ids


def train(
    reader: Reader,
    examples: Sequence[Row],
    tags: Sequence[str],
    schedule: Schedule,
    report: Callable[[float, float], None] = lambda retrieval, reading: None,
) -> int:
    """Train in place, reporting each step's losses. Return how many examples could be used."""
    assert reader.relevance is not None
    chance, used = random.Random(schedule.seed), set[int]()
    with _training(reader, add_tags(reader, tags)) as tag_shifts:
        old = [weight for weight in reader.model.parameters() if weight.requires_grad]
        new = [tag_shifts, reader.relevance.weight]
        rate, steps = schedule.learning_rate, schedule.steps(len(examples))
        optimizer = torch.optim.AdamW(
            [{"params": old}, {"params": new, "lr": rate * _NEW_WEIGHTS_RATE}], rate, fused=True
        )
        warm = math.ceil(steps * _WARM_UP_SHARE)
        slope = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warm, (steps - step) / max(steps - warm, 1))
        )
        for batch in _batches(len(examples), schedule, chance):
            made = {n: make_group(reader, examples[n], schedule.negatives, chance) for n in batch}
            used.update(number for number, group in made.items() if group)
            if groups := [group for group in made.values() if group]:
                losses = _losses(reader, groups).mean(0)
                losses.sum().backward()
                torch.nn.utils.clip_grad_norm_(old + new, 1.0)
                optimizer.step()
                optimizer.zero_grad()
                slope.step()
                report(*losses.tolist())
    return len(used)


def accuracy(reader: Reader, examples: Sequence[Row], negatives: int) -> float:
    """Return the share of examples whose best start, among wrong passages, is in the answer."""
    chance, right = random.Random(0), 0
    for example in examples:
        if group := make_group(reader, example, negatives, chance):
            with torch.no_grad():
                logits = reader.logits(group.windows)
            best = torch.cat([each.starts + each.relevance / 2 for each in logits]).argmax()
            right += group.first <= int(best) <= group.last
    return right / len(examples)


def _losses(reader: Reader, groups: Sequence[Group]) -> torch.Tensor:
    logits = iter(reader.logits([window for group in groups for window in group.windows]))
    return torch.stack([group_losses(g, [next(logits) for _ in g.windows]) for g in groups])


def _batches(count: int, schedule: Schedule, chance: random.Random) -> Iterator[list[int]]:
    for _ in range(schedule.epochs):
        order = chance.sample(range(count), count)
        for start in range(0, count, schedule.batch_size):
            yield order[start : start + schedule.batch_size]


@contextmanager
def _training(reader: Reader, tag_ids: list[int]) -> Iterator[torch.nn.Parameter]:
    """Of the embeddings, train only the tags': the others are half of a small model's weights."""
    embeddings = reader.model.get_input_embeddings().requires_grad_(False)
    ids = torch.tensor(tag_ids, dtype=torch.long, device=reader.device)
    shifts = torch.nn.Parameter(torch.zeros_like(embeddings.weight[ids]))

    def shifted(module: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        return output + (inputs[0][..., None] == ids).to(shifts.dtype) @ shifts

    hook = embeddings.register_forward_hook(shifted)
    reader.model.train()
    try:
        yield shifts
    finally:
        reader.model.eval()
        hook.remove()
        embeddings.weight[ids] += shifts.detach()
