"""Answers questions in a pipeline, with the reader loaded once in each process."""

from collections.abc import Iterable, Sequence
from typing import Any

import apache_beam as beam
from apache_beam.ml.inference.base import ModelHandler, PredictionResult, RunInference

from transforms.qa.answers import LEAST_MARGIN, READ_TOKENS, TOP, answer_row
from transforms.qa.model_card import DEFAULT_READER
from transforms.qa.question_files import Question


class AskerHandler(ModelHandler):
    """Gives `RunInference` an output folder's index and a reader.

    An element is a key and a list of `Question`s, and its inference is a row for each.
    """

    def __init__(
        self,
        folder: str,
        reader: str = DEFAULT_READER,
        *,
        top: int = TOP,
        read_tokens: int = READ_TOKENS,
        least_margin: float | None = LEAST_MARGIN,
        threads: int | None = None,
    ) -> None:
        super().__init__()
        self._folder, self._reader, self._top = folder, reader, top
        self._read_tokens, self._threads = read_tokens, threads
        self._least_margin = least_margin

    def load_model(self) -> Any:
        from threading import Lock

        import torch

        from transforms.qa.answering import Asker

        if self._threads:
            torch.set_num_threads(self._threads)
        asker = Asker(
            self._folder,
            self._reader,
            read_tokens=self._read_tokens,
            least_margin=self._least_margin,
        )
        # A worker's threads share the model, and neither a tokenizer nor a stemmer allows that.
        return asker, Lock()

    def run_inference(
        self,
        batch: Sequence[tuple[Any, list[Question]]],
        model: Any,
        inference_args: dict[str, Any] | None = None,
    ) -> Iterable[PredictionResult]:
        asker, lock = model
        with lock:
            return [
                PredictionResult(
                    key, [answer_row(q, asker.ask(q.text, self._top, q.scope)) for q in questions]
                )
                for key, questions in batch
            ]

    def batch_elements_kwargs(self) -> dict[str, int]:
        return {"min_batch_size": 1, "max_batch_size": 1}


class AnswerQuestions(beam.PTransform):
    """Turns each key and list of questions into the key and their rows."""

    def __init__(self, handler: AskerHandler) -> None:
        super().__init__()
        self.handler = handler

    def expand(self, questions: beam.PCollection) -> beam.PCollection:
        results = questions | RunInference(self.handler)
        return results | "Rows" >> beam.Map(lambda result: (result.example, result.inference))
