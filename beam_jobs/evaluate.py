"""`docbeam evaluate`: precision, recall and F1 of a content model, by page type."""

import argparse
from collections import defaultdict
from functools import partial
from statistics import mean

from beam_jobs.options.arguments import add_settings, positive, read_settings
from beam_jobs.pipelines.labelled import add_labelled_data, map_pages
from transforms.content.settings import ContentSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_labelled_data(parser)
    parser.add_argument("--worst", type=positive, metavar="N", help="also list the N worst pages")
    add_settings(parser, ContentSettings)


def run(args: argparse.Namespace) -> int:
    """Score the model and print a table."""
    from dataclasses import replace

    from transforms.content.model import model_for
    from transforms.settings import Settings
    from transforms.training.scoring import score_page

    settings = replace(read_settings(args, Settings), datasets="documents")
    model_for("html", settings)  # a bad model file is reported before any work
    scores = map_pages(args, "Evaluate", partial(score_page, settings=settings))
    by_type = defaultdict(list)
    for score in scores:
        if score.page_type:
            by_type[score.page_type].append(score)
    width = max(map(len, ["page type", *by_type]))
    print(f"{'page type':{width}}  {'pages':>7}  precision  recall     F1")
    for name, group in [*sorted(by_type.items()), ("all", scores)]:
        precision, recall, f1 = map(mean, zip(*(score[2:] for score in group), strict=True))
        print(f"{name:{width}}  {len(group):7,}  {precision:9.3f}  {recall:6.3f}  {f1:.3f}")
    for score in sorted(scores, key=lambda score: score.f1)[: args.worst or 0]:
        print(f"F1 {score.f1:.3f}  {score.name}")
    return 0
