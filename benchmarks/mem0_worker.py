"""Runs in mem0's own environment. Reads one request a line, and answers with the result and mem0's own time."""

import json
import os
import sys
import tempfile
import time

os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": (folder := tempfile.mkdtemp(dir=sys.argv[1]))}


def main() -> None:
    from fastembed import SparseTextEmbedding
    from mem0 import Memory
    from spacy.lang.en.stop_words import STOP_WORDS

    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": "sentence-transformers/all-MiniLM-L6-v2"}},
            "vector_store": {"provider": "qdrant", "config": {"path": f"{folder}/q", "embedding_model_dims": 384}},
            "llm": {"provider": "openai", "config": {"api_key": "never-called"}},
        }
    )
    # Its BM25 "model" is only a list of stop words, which it would download.
    bm25 = SparseTextEmbedding("Qdrant/bm25", specific_model_path=folder, stopwords=STOP_WORDS)
    memory.vector_store._bm25_encoder = bm25
    for line in sys.stdin:
        request, began = json.loads(line), time.perf_counter()
        memory.vector_store._bm25_encoder = bm25 if request.get("hybrid", True) else False
        for turn in request.get("turns", ()):
            memory.add(turn["text"], user_id=request["bank"], metadata={"ref": turn["ref"]}, infer=False)
        found = {"results": []}
        if "query" in request:
            found = memory.search(request["query"], top_k=10, filters={"user_id": request["bank"]}, threshold=0.0)
        refs = [one["metadata"]["ref"] for one in found["results"]]
        print(json.dumps([(time.perf_counter() - began) * 1000, refs]), flush=True)


if __name__ == "__main__":
    main()
