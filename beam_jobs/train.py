"""`docbeam train`: learn main content from labelled pages."""

import argparse
import posixpath
import sys
from functools import partial

from beam_jobs.pipelines.labelled import add_labelled_data, map_pages
from schemas.errors import UsageError

_RULES = {
    "none": "classifier alone",
    "patent": "with the patent's boundary search",
    "tuned": "with the tuned search (the default)",
}
_MISSES_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_labelled_data(parser)
    parser.add_argument("--output", required=True, metavar="FILE", help="where to save the model")
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--classifier",
        choices=("mlp", "svm", "bayes"),
        type=str.lower,
        help="a small neural network (the default), a linear SVM or naive Bayes",
    )
    start.add_argument(
        "--base",
        metavar="MODEL",
        help="add the labels to what a model knows: a model file, or `default`; "
        "the choice for a few pages of your own sites",
    )
    parser.add_argument("--credit", metavar="TEXT", help="credit for the data, kept in the model")


def run(args: argparse.Namespace) -> int:
    """Train a model and save it."""
    from dataclasses import replace

    from tqdm import tqdm

    from transforms import storage
    from transforms.content.model import default_model, read_model
    from transforms.resources import load_resource
    from transforms.training.examples import make_examples
    from transforms.training.misses import missed_labels

    folder, name = posixpath.split(_checked_output(args.output))
    base = None
    if args.base:
        base = default_model() if args.base == "default" else load_resource(args.base, read_model)
    pages = map_pages(args, "Featurize", partial(make_examples, as_labelled=bool(base)))
    examples = [example for page in pages for example in page]
    if base:
        from transforms.training.adapt import adapt_model

        model = adapt_model(base, examples)
        print(f"Added the labels of {len(pages):,} pages to the model {args.base}.")
    else:
        from transforms.training.fit import FOLDS, fit_model

        with tqdm(desc="Train", total=2 * FOLDS + 1, disable=None, leave=False) as bar:
            model, f1, by_site = fit_model(examples, args.classifier or "mlp", bar.update)
        unseen = "sites" if by_site else "pages (there are too few sites to hold them out)"
        print(f"Trained on {len(pages):,} pages. Cross-validated F1 on unseen {unseen}:")
        for rule, description in _RULES.items():
            print(f"  {f1[rule]:.3f}  {description}")
        print(f"Thresholds: body {model.thresholds.body}, other {model.thresholds.other}.")
    credit = "\n".join(filter(None, [model.credit, args.credit]))
    storage.write_file(folder, name, replace(model, credit=credit).to_bytes())
    print(f"Saved {args.output}; use it with --model.")
    _report_misses(list(missed_labels(model, examples)), None if base else args.output)
    return 0


def _report_misses(misses: list[str], new_model: str | None) -> None:
    """Name the labels that do not hold. A new model may miss thousands, so only its first."""
    if not misses:
        return
    shown = misses[:_MISSES_SHOWN] if new_model else misses
    lines = [f"Labels that do not hold: {len(misses):,}", *(f"  {miss}" for miss in shown)]
    if len(shown) < len(misses):
        lines.append(f"  and {len(misses) - len(shown):,} more")
    if new_model:
        lines.append(
            "A new model learns what most pages have in common. To make every label hold, "
            f"train on the same data again with --base {new_model}."
        )
    print(*lines, sep="\n", file=sys.stderr)


def _checked_output(output: str) -> str:
    """Refuse, before any work, to put the model in place of a folder or some other file."""
    import os

    from transforms import storage
    from transforms.content.model import read_model

    path = storage.absolute(output)
    if os.path.isdir(path) or output.endswith("/"):
        raise UsageError(f"--output {output} is a folder; name the model's file")
    if (file := storage.describe(path)) and file.size:
        try:
            read_model(storage.read_file(path))
        except UsageError as error:
            raise UsageError(f"--output {output} exists and is {error}") from error
    return path
