"""The local models, pinned to the revisions that were measured."""

import re
from dataclasses import dataclass

from kenner.errors import Misconfigured

WIDTH = 384


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    vocabulary_file: str | None = None
    """None for a model that a user chose, whose own files say how it reads text."""
    cased: bool = True

    @property
    def folder_name(self) -> str:
        return f"{self.repository.replace('/', '--')}-{self.revision[:12]}"


MULTILINGUAL = Checkpoint(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "sentencepiece.bpe.model",
)
ENGLISH = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "vocab.txt", cased=False
)
RERANKER = Checkpoint(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825", "sentencepiece.bpe.model"
)
NAMES = Checkpoint("dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc", "vocab.txt")

ALL = (MULTILINGUAL, ENGLISH, RERANKER, NAMES)


def named(embedder: str) -> Checkpoint:
    """The checkpoint that `KENNER_EMBEDDER` names."""
    if (match := re.fullmatch(r"([\w.-]+/[\w.-]+)(?:@([\w.-]+))?", embedder.strip())) is None:
        raise Misconfigured("KENNER_EMBEDDER must name a model on Hugging Face, as owner/name or owner/name@revision.")
    repository, revision = match.groups()
    pinned = (one for one in (MULTILINGUAL, ENGLISH) if one.repository == repository)
    return next((one for one in pinned if revision in (None, one.revision)), Checkpoint(repository, revision or "main"))
