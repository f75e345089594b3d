"""Gets PP-OCR: from a folder, from the cache, or once from its publisher."""

import hashlib
import os
from functools import cache
from pathlib import Path

from streamtext.errors import ModelError
from streamtext.inference import shared_network
from streamtext.recognition.readers import QUICK_FILE, PpocrReader

REPOSITORY, REVISION = "PaddlePaddle/PP-OCRv6_small_rec_onnx", "b8f84f0b80c529de40b4fbb3544b84fa7233a513"
MODEL, CONFIGURATION = "inference.onnx", "inference.yml"
SHA256 = {
    CONFIGURATION: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
    MODEL: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
}
RAPIDOCR_MODEL = "PP-OCRv6_rec_small.onnx"  # the same network, with its characters inside
PPOCR_FILES = MODEL, RAPIDOCR_MODEL


@cache
def load_ppocr(folder: Path | None, *, offline: bool) -> PpocrReader:
    folder = folder or fetch(offline=offline)
    network = shared_network(model_in(folder))
    listed = network.metadata.get("character")
    return PpocrReader(network, listed.split("\n") if listed else characters_in(folder / CONFIGURATION))


def tuned_folder(models: Path | None) -> Path | None:
    """The user's folder of `models`, if it holds a fine-tuned quick recognizer."""
    return models if models and (models / QUICK_FILE).is_file() else None


def ppocr_folder(models: Path | None) -> Path | None:
    """The user's folder of `models`, unless it is there for a fine-tuned recognizer alone."""
    if models is None or (tuned_folder(models) and not any((models / name).is_file() for name in PPOCR_FILES)):
        return None
    return models


def model_in(folder: Path) -> Path:
    for name in PPOCR_FILES:
        if (folder / name).is_file():
            return folder / name
    raise ModelError(f"{folder} holds neither {MODEL} nor {RAPIDOCR_MODEL}")


def characters_in(configuration: Path) -> list[str]:
    import yaml

    try:
        # The base loader keeps "1", "~" and "n" as the characters they are.
        return yaml.load(configuration.read_bytes(), yaml.CBaseLoader)["PostProcess"]["character_dict"]
    except (OSError, yaml.YAMLError, KeyError, TypeError) as error:
        raise ModelError(f"cannot read the model's characters from {configuration}: {error!r}") from None


def fetch(*, offline: bool) -> Path:
    """The folder of a cached copy whose checksums are right. Once there is a copy, the hub is not contacted again."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read at import
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's layout is documented. The function that knows it would bring an HTTP client, a quarter second to load.
    snapshots = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots")
    pinned = snapshots / REVISION
    if copy := next((folder for folder in (pinned, *snapshots.glob("*")) if is_genuine(folder)), None):
        return copy
    if not all((pinned / name).is_file() for name in SHA256):
        if offline:
            raise ModelError("the ppocr reader has not been downloaded, and --offline forbids fetching it")
        download()
    if not is_genuine(pinned):
        raise ModelError(f"the ppocr reader does not match its SHA-256; to fetch it again, delete {snapshots.parent}")
    return pinned


def is_genuine(folder: Path) -> bool:
    try:
        return all(hashlib.sha256((folder / name).read_bytes()).hexdigest() == SHA256[name] for name in SHA256)
    except OSError:
        return False


def download() -> None:
    from huggingface_hub import hf_hub_download

    try:
        for name in SHA256:
            hf_hub_download(REPOSITORY, name, revision=REVISION, token=False)
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = str(error.__cause__ or error).strip().splitlines()[0].removesuffix(": None.")
        raise ModelError(f"cannot fetch the ppocr reader, {REPOSITORY} ({cause})") from None
