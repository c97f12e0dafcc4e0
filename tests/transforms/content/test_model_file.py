import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from schemas.errors import UsageError
from tests.transforms.content.pages import article
from tests.transforms.formats.reading import parse_markup
from tests.transforms.training.sites import notes, page
from transforms import Settings, extract
from transforms.content.corrections import marks_of
from transforms.content.features import featurize
from transforms.content.model import default_model, read_model

STORED = Path(__file__).with_name("model_format_1.npz")


def test_a_model_of_format_1_gives_the_scores_that_it_gave_when_saved():
    # A change to a feature or a hash breaks this. It then needs a new format and a migration.
    features = featurize(parse_markup(page(99), "html", Settings()))
    odds = read_model(STORED.read_bytes()).score(features)
    assert odds == pytest.approx(json.loads(STORED.with_suffix(".json").read_text()), abs=1e-3)
    assert extract(page(99), model=STORED).text.replace("- ", "").splitlines() == notes(99)


def test_a_model_of_format_1_keeps_its_corrections_and_gets_no_later_rule(tmp_path):
    features = featurize(parse_markup(page(99), "html", Settings()))
    mark = marks_of(features)[features.layout.leaves[-1], -1:]
    stored = {**np.load(STORED), "correction_marks": mark, "correction_weights": np.array([50.0])}
    model = read_model(npz(**stored))
    shift = model.score(features) - read_model(STORED.read_bytes()).score(features)
    assert shift.tolist() == pytest.approx([0] * (len(shift) - 1) + [50])
    assert not model.thresholds.mends
    saved_again = read_model(model.to_bytes())
    assert saved_again.score(features) == pytest.approx(model.score(features))
    assert saved_again.thresholds == model.thresholds


def test_a_saved_model_scores_as_before(tmp_path):
    (tmp_path / "copy").write_bytes(default_model().to_bytes())
    copy = extract(article(), model=tmp_path / "copy", datasets="nodes")
    assert copy.nodes == extract(article(), datasets="nodes").nodes


def test_the_default_model_is_small_and_credits_its_data():
    assert len(default_model().to_bytes()) < 5_000_000
    assert "CC BY 4.0" in default_model().credit


def npz(save=np.savez, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"<html>",
        pickle.dumps({"weights": []}),
        STORED.read_bytes()[:2000],
        npz(weights=np.zeros(3)),
        npz(header="[]"),
        npz(np.save, np.zeros(3)),
    ],
    ids=range(7),
)
def test_other_files_are_refused(data):
    with pytest.raises(UsageError, match="not a content model"):
        read_model(data)


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(UsageError, match="needs a newer docbeam"):
        read_model(npz(header=json.dumps({"version": 99})))
