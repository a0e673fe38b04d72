"""Tries a classifier on examples that it has not seen, and writes weights into the package."""

import json
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from kenner.meaning.classifier import Chances, Classifier, Sample, Training

ROOT = Path(__file__).parents[2]
FOLDS = 4

_MEANING = ROOT / "src" / "kenner" / "meaning"


def held_out(samples: Sequence[Sample], labels: Sequence[str], groups: Sequence[int], how: Training) -> list[Chances]:
    """Each sample's probabilities under a fit without its group."""
    found: dict[int, Chances] = {}
    for fold in range(FOLDS):
        seen, unseen = (
            [n for n, group in enumerate(groups) if (group % FOLDS == fold) == out] for out in (False, True)
        )
        fitted = Classifier.fit([samples[n] for n in seen], [labels[n] for n in seen], how)
        found.update(zip(unseen, fitted.predict([samples[n] for n in unseen]), strict=True))
    return [found[n] for n in range(len(samples))]


def save_classifier(name: str, fitted: Classifier) -> None:
    def written(array: np.ndarray) -> str:
        values = array.tolist() if array.dtype.kind == "U" else array.astype(float).round(3).tolist()
        return json.dumps(values, ensure_ascii=False, separators=(",", ":")).replace("],[", "],\n[")

    parts = (f'"{key}":{written(array)}' for key, array in fitted.arrays.items())
    (_MEANING / "fitted" / f"{name}.json").write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")


def save_weights(tables: Mapping[str, Mapping[str, float]]) -> None:
    """Each table takes the place of its namesake in weights.toml, but thresholds are added to the others."""
    old = tomllib.loads((file := _MEANING / "weights.toml").read_text())
    new = old | dict(tables) | {"thresholds": old["thresholds"] | dict(tables["thresholds"])}
    lines = [f"\n[{name}]\n" + "".join(f"{k} = {v}\n" for k, v in table.items()) for name, table in new.items()]
    file.write_text("# Written by `python -m scripts.fit`, from model-written cases.\n" + "".join(lines))
