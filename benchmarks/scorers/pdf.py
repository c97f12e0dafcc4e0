"""Tables, captions, figures, mentions, headings and body text, against NAME.json beside each PDF.

adj_f1      adjacency F1: precision and recall are means over documents
*_cap_f1    captions on the right page that are at least 80% alike
fig_box_r   true figure boxes that one of ours overlaps by 80% of their union
mention_f1  sentences that lie in a paragraph that cites the table or figure
head_f1     headings at least 90% alike, whatever their level and number
body_r      the true body's runs of five words that are in the Markdown
"""

import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance.Indel import normalized_similarity

from benchmarks.scorers.adjacency import neighbours
from benchmarks.scorers.common import Tally, documents_by_name, harmonic_mean, squeezed, words

load = documents_by_name


def score(folder, documents):
    """Return the figures that the folder's labels allow. A missing document counts as empty."""
    shares, tallies = defaultdict(list), defaultdict(Tally)
    for path in sorted(Path(folder).glob("*.json")):
        truth, found = json.loads(path.read_bytes()), documents.get(path.stem, {})
        _add_tables(truth, found, shares)
        if "figures" in truth:
            _add_exhibits(truth, found, shares, tallies)
        if "markdown" in truth:
            wanted, ours = _headings(truth), _headings(found)
            right = _paired(wanted, ours, normalized_similarity, 0.9)
            tallies["head_f1"].add(len(right), len(wanted), len(ours))
            body = _runs(truth["markdown"], 5)
            shares["body_r"].append(len(body & _runs(found.get("markdown"), 5)) / len(body))
    figures = {name: fmean(values) for name, values in shares.items() if values}
    for name in ("adj", "mention"):
        if f"{name}_r" in figures:
            figures[f"{name}_f1"] = harmonic_mean(figures.get(f"{name}_p", 0), figures[f"{name}_r"])
    figures |= {name: tally.f1 or 0 for name, tally in tallies.items()}
    return {name: round(value, 3) for name, value in figures.items()}


def _add_tables(truth, found, shares):
    ours = neighbours(found.get("tables", []))
    # The competition allows some documents two readings.
    readings = [
        neighbours(truth[key]) for key in ("tables", "alt_tables") if truth.get(key) is not None
    ]
    wanted = max(
        readings, key=lambda each: (each & ours).total() / (each.total() + ours.total() or 1)
    )
    right = (wanted & ours).total()
    if wanted or ours:
        shares["adj_p"].append(right / (ours.total() or 1))
    if wanted:
        shares["adj_r"].append(right / wanted.total())


def _add_exhibits(truth, found, shares, tallies):
    for kind, name in (("tables", "tab_cap_f1"), ("figures", "fig_cap_f1")):
        ours = [each for each in found.get(kind, []) if each.get("caption")]
        right = _paired(truth[kind], ours, _caption_likeness, 0.8)
        captioned = sum(bool(each.get("caption")) for each in truth[kind])
        tallies[name].add(len(right), captioned, len(ours))
        for number, exhibit in enumerate(truth[kind]):
            if "mentions" in exhibit:
                sentences = ours[right[number]].get("mentions") if number in right else None
                _add_mentions(exhibit["mentions"], sentences or [], shares)
    boxed = [figure for figure in truth["figures"] if figure["bbox"]]
    right = _paired(boxed, found.get("figures", []), _overlap, 0.8)
    shares["fig_box_r"] += [number in right for number in range(len(boxed))]


def _add_mentions(paragraphs, sentences, shares):
    cited = set()
    for sentence in (_runs(each, 2) for each in sentences):
        within = {
            number
            for number, paragraph in enumerate(paragraphs)
            if sentence and len(sentence & _runs(paragraph, 2)) >= 0.7 * len(sentence)
        }
        shares["mention_p"].append(bool(within))
        cited |= within
    shares["mention_r"] += [number in cited for number in range(len(paragraphs))]


def _paired(wanted, found, likeness, least):
    """Pair items one to one, the most alike first. Return found numbers by wanted number."""
    candidates = [
        (likeness(one, other), left, right)
        for left, one in enumerate(wanted)
        for right, other in enumerate(found)
    ]
    pairs, taken = {}, set()
    for value, left, right in sorted(candidates, reverse=True):
        if value < least:
            break
        if left not in pairs and right not in taken:
            pairs[left] = right
            taken.add(right)
    return pairs


def _caption_likeness(wanted, found):
    if not wanted.get("caption") or wanted["page"] != found["page"]:
        return 0
    return normalized_similarity(squeezed(wanted["caption"]), squeezed(found["caption"]))


def _overlap(wanted, found):
    if wanted["page"] != found["page"] or not found.get("bbox"):
        return 0
    one, other = wanted["bbox"], found["bbox"]
    common = _area([*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:])])
    return common / (_area(one) + _area(other) - common)


def _area(box):
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def _headings(document):
    return list(map(squeezed, re.findall(r"(?m)^#+ [\d. ]*(.+)", document.get("markdown") or "")))


def _runs(text, length):
    found = words(text)
    return {tuple(found[start : start + length]) for start in range(len(found) - length + 1)}
