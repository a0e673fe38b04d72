"""What is made of an encoder's hidden states: a vector, a relevance score, or a tag for each word."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from kenner.encoders import catalog
from kenner.encoders.bert import Bert
from kenner.encoders.floats import Floats, softmax, unit

WIDTH = catalog.WIDTH
_EMBEDDED_TOKENS = 126  # what the sentence models were trained on, less the two marks
_QUERY_TOKENS, _PASSAGE_TOKENS = 64, 160
_TAGGED_TOKENS, _TOKENS_PER_WORD = 160, 16


def embed(bert: Bert, texts: Sequence[str]) -> Floats:
    vectors = np.zeros((len(texts), WIDTH), dtype=np.float32)
    for n, hidden in bert.states([bert.vocabulary.ids(text)[:_EMBEDDED_TOKENS] for text in texts]):
        vectors[n] = hidden.mean(axis=0)
    return unit(vectors)


def embed_words(bert: Bert, texts: Sequence[Sequence[str]]) -> list[Floats]:
    """For each list of words, a row for each word: the sum of its tokens' states. The last is for the two marks."""
    pieces = [[bert.vocabulary.ids(word) for word in words] for words in texts]
    found = [np.zeros((len(words) + 1, WIDTH), dtype=np.float32) for words in texts]
    for n, hidden in bert.states([list(chain.from_iterable(each))[:_EMBEDDED_TOKENS] for each in pieces]):
        owners = np.repeat(np.arange(len(pieces[n])), [len(ids) for ids in pieces[n]])[:_EMBEDDED_TOKENS]
        np.add.at(found[n], [-1, *owners, -1], hidden)
    return found


def rerank(bert: Bert, query: str, passages: Sequence[str]) -> Floats:
    words, head = bert.vocabulary, bert.head
    asked = [*words.ids(query)[:_QUERY_TOKENS], words.end, words.end]
    firsts = np.zeros((len(passages), WIDTH), dtype=np.float32)
    for n, hidden in bert.states([asked + words.ids(passage)[:_PASSAGE_TOKENS] for passage in passages]):
        firsts[n] = hidden[0]
    pooled = np.tanh(firsts @ head["classifier.dense.weight"].T + head["classifier.dense.bias"])
    return np.asarray(pooled @ head["classifier.out_proj.weight"][0] + head["classifier.out_proj.bias"][0])


def tag(bert: Bert, texts: Sequence[Sequence[str]]) -> list[dict[str, Floats]]:
    labels = [str(label) for label in bert.head["labels"]]
    windows = [(n, *window) for n, words in enumerate(texts) for window in _windows(bert, words)]
    found = [np.zeros((len(words), len(labels)), dtype=np.float32) for words in texts]
    for w, hidden in bert.states([ids for _, ids, _ in windows]):
        n, _, starts = windows[w]
        logits = hidden[list(starts.values())] @ bert.head["classifier.weight"].T + bert.head["classifier.bias"]
        found[n][list(starts)] = softmax(logits)
    kinds = ("PER", "ORG", "LOC", "MISC")
    return [{k: p[:, labels.index(f"B-{k}")] + p[:, labels.index(f"I-{k}")] for k in kinds} for p in found]


def _windows(bert: Bert, words: Sequence[str]) -> Iterator[tuple[list[int], dict[int, int]]]:
    """Runs of token ids that fit the tagger, each with the place of every word's first token."""
    ids: list[int] = []
    starts: dict[int, int] = {}
    for n, word in enumerate(words):
        pieces = bert.vocabulary.ids(word)[:_TOKENS_PER_WORD]
        if len(ids) + len(pieces) > _TAGGED_TOKENS:
            yield ids, starts
            ids, starts = [], {}
        if pieces:
            starts[n] = len(ids) + 1
            ids += pieces
    if ids:
        yield ids, starts
