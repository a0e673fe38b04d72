"""The folder of converted models: each is downloaded once, and never looked up online again."""

import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from kenner.encoders.catalog import ALL, WIDTH, Checkpoint
from kenner.errors import EncoderUnavailable, Misconfigured


def fetch_all(models_dir: Path) -> None:
    """Ahead of serving, so that no customer waits for a download. Nothing is loaded."""
    for checkpoint in ALL:
        fetch(checkpoint, models_dir)


def fetch(checkpoint: Checkpoint, models_dir: Path) -> Path:
    """The folder that holds `checkpoint`, ready to load."""
    folder = models_dir / checkpoint.folder_name
    if folder.is_dir():
        return folder
    try:
        models_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _install(checkpoint, folder)
    except Misconfigured:
        raise
    except Exception as error:
        raise EncoderUnavailable(
            f"The local model {checkpoint.repository} is not in {models_dir} and could not be fetched "
            f"({type(error).__name__}: {textwrap.shorten(str(error), 160)}). "
            "Kenner needs huggingface.co once. On a machine without a network, copy that folder from one "
            "that has run `kenner models`, or point KENNER_MODELS_DIR at a copy."
        ) from error
    return folder


def _install(checkpoint: Checkpoint, folder: Path) -> None:
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    print(f"Downloading {checkpoint.repository} (once)", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        source, target = Path(scratch, "source"), Path(scratch, "target")

        def download(name: str) -> Path:
            return Path(hf_hub_download(checkpoint.repository, name, revision=checkpoint.revision, local_dir=source))

        config = json.loads(download("config.json").read_bytes())
        kept = [download(checkpoint.vocabulary_file)] if checkpoint.vocabulary_file else _chosen(config, download)
        download("model.safetensors")
        target.mkdir()
        subprocess.run([sys.executable, "-m", "kenner.encoders.convert", source, target], check=True)
        for file in kept:
            file.rename(target / file.name)
        target.rename(folder)


def _chosen(config: dict[str, object], download: Callable[[str], Path]) -> list[Path]:
    """Checks a model that a user chose, and fetches the files that say how it reads text."""
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if config.get("model_type") not in ("bert", "xlm-roberta") or config.get("hidden_size") != WIDTH:
        raise Misconfigured(
            f"KENNER_EMBEDDER must be a BERT or XLM-RoBERTa model of width {WIDTH}, "
            f"and this is {config.get('model_type')} of width {config.get('hidden_size')}."
        )
    try:
        return [download("vocab.txt"), download("tokenizer_config.json")]
    except RemoteEntryNotFoundError:
        return [download("sentencepiece.bpe.model")]
