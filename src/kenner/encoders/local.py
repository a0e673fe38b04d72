"""The local models behind one object. Each is downloaded and loaded when it is first used."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal

import numpy as np

from kenner.encoders import catalog, heads
from kenner.encoders.bert import Bert
from kenner.encoders.floats import Floats, unit
from kenner.encoders.store import fetch
from kenner.settings import Settings

Space = Literal["multilingual", "english", "both"]

_BESIDE = ThreadPoolExecutor(thread_name_prefix="kenner-embed")


class Encoders:
    def __init__(self, models_dir: Path, threads: int, embedder: str | None = None) -> None:
        self._models_dir, self._threads = models_dir, threads
        first = catalog.named(embedder) if embedder else catalog.MULTILINGUAL
        self._spaces = {"multilingual": (first,), "english": (catalog.ENGLISH,), "both": (first, catalog.ENGLISH)}
        self._loaded: dict[catalog.Checkpoint, Bert] = {}
        self._locks = {checkpoint: threading.Lock() for checkpoint in (*catalog.ALL, first)}
        if embedder:
            fetch(first, models_dir)  # a wrong name stops the start, not the first customer

    def fingerprint(self, space: Space) -> str:
        """Names the embedders of `space`. Vectors can be compared only under the same fingerprint."""
        return "+".join(checkpoint.folder_name for checkpoint in self._spaces[space])

    def embed(self, texts: Sequence[str], space: Space = "multilingual") -> Floats:
        """A unit vector for each text, from about its first 100 words.

        `both` is the multilingual vector followed by the English one, so a dot product is the mean of two cosines.
        """
        jobs: list[Callable[[], Floats]] = [partial(heads.embed, self._load(one), texts) for one in self._spaces[space]]
        # One text is one batch, which would leave the other cores idle.
        if self._threads > 1 and len(texts) == 1:
            jobs[1:] = [_BESIDE.submit(job).result for job in jobs[1:]]
        return unit(np.hstack([job() for job in jobs]))

    def embed_words(self, texts: Sequence[Sequence[str]], english: bool = False) -> list[Floats]:
        """For each list of words, a row for each word in its context and a last one. Their sum is the text's vector."""
        return heads.embed_words(self._load(self._spaces["english" if english else "multilingual"][0]), texts)

    def embed_examples(self, texts: Sequence[str], space: Space = "multilingual") -> Floats:
        """As `embed`, kept on disk beside the models. For sentences that ship with Kenner, never for users' text."""
        return self.kept([space, *texts], lambda: {"vectors": self.embed(texts, space)})["vectors"]

    def kept(self, inputs: object, compute: Callable[[], dict[str, Any]]) -> dict[str, Floats]:
        """The arrays that `compute` makes of `inputs` under these embedders, from disk if it has done so before."""
        digest = hashlib.sha256(json.dumps([self.fingerprint("both"), inputs]).encode()).hexdigest()
        file = self._models_dir / "examples" / f"{digest[:24]}.npz"
        if file.exists():
            with np.load(file) as arrays:
                return dict(arrays)
        result = compute()
        try:
            file.parent.mkdir(exist_ok=True)
            with NamedTemporaryFile(dir=file.parent, delete=False) as out:
                np.savez(out, **result)
            Path(out.name).replace(file)
        except OSError:
            pass  # a read-only models folder costs time at each start, nothing else
        return result

    def rerank(self, query: str, passages: Sequence[str]) -> Floats:
        """How well each passage answers `query`, as a logit."""
        return heads.rerank(self._load(catalog.RERANKER), query, passages)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[dict[str, Floats]]:
        """For each list of words, every word's probability of being part of a `PER`, `ORG`, `LOC` or `MISC` name."""
        return heads.tag(self._load(catalog.NAMES), texts)

    def _load(self, checkpoint: catalog.Checkpoint) -> Bert:
        with self._locks[checkpoint]:
            if checkpoint not in self._loaded:
                self._loaded[checkpoint] = Bert(checkpoint, self._models_dir, self._threads)
            return self._loaded[checkpoint]


def open_encoders(settings: Settings) -> Encoders:
    """One set of models to a process, however many apps use it."""
    return _shared(settings.models_dir, settings.threads, settings.embedder)


_shared = cache(Encoders)
