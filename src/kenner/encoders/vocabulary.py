"""Text to token ids, for the two kinds of vocabulary that the encoders use."""

from functools import cache
from pathlib import Path
from typing import Protocol

from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers


class Vocabulary(Protocol):
    start: int
    end: int

    def ids(self, text: str) -> list[int]:
        """The ids of `text`, without the start and end marks."""


class WordPieces:
    def __init__(self, file: Path, cased: bool) -> None:
        spec = Tokenizer(models.WordPiece(file, unk_token="[UNK]"))
        spec.normalizer = normalizers.BertNormalizer(lowercase=not cased)
        spec.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._tokenizer = spec.compile()
        known = self._tokenizer.get_vocab()
        self.start, self.end = known["[CLS]"], known["[SEP]"]

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text).ids


class SentencePieces:
    """XLM-RoBERTa's vocabulary. `tokenizers` gives the same ids, but holds 290 MB for it where this holds 50."""

    start, end = 0, 2
    _UNKNOWN = 3

    def __init__(self, file: Path) -> None:
        self._processor = _processor(file.read_bytes())

    def ids(self, text: str) -> list[int]:
        # The models count from one further on than SentencePiece, to make room for their padding token.
        return [piece + 1 if piece else self._UNKNOWN for piece in self._processor.encode(text)]


@cache
def _processor(model: bytes) -> SentencePieceProcessor:
    """By content, since the embedder and the reranker come with the same file."""
    return SentencePieceProcessor(model_proto=model)
