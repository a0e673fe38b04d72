"""The folder of converted models: each is downloaded once, and never looked up online again."""

import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from filelock import FileLock

from kenner.encoders.catalog import ALL, Checkpoint
from kenner.errors import EncoderUnavailable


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
        for name in ("config.json", checkpoint.vocabulary_file, "model.safetensors"):
            hf_hub_download(checkpoint.repository, name, revision=checkpoint.revision, local_dir=source)
        target.mkdir()
        subprocess.run([sys.executable, "-m", "kenner.encoders.convert", source, target], check=True)
        (source / checkpoint.vocabulary_file).rename(target / checkpoint.vocabulary_file)
        target.rename(folder)
