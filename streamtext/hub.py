"""Gets the accurate reader: from a folder, from the cache, or once from its publisher."""

import os
from functools import cache
from pathlib import Path

from streamtext.errors import ModelError
from streamtext.inference import shared_network
from streamtext.recognition.readers import PpocrReader

REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
MODEL, CONFIGURATION = "inference.onnx", "inference.yml"
RAPIDOCR_MODEL = "PP-OCRv6_rec_small.onnx"  # the same network, with its characters inside


@cache
def load_ppocr(folder: Path | None, *, offline: bool) -> PpocrReader:
    folder = folder or fetch(offline=offline)
    model = next((path for name in (MODEL, RAPIDOCR_MODEL) if (path := folder / name).is_file()), None)
    if model is None:
        raise ModelError(f"{folder} holds neither {MODEL} nor {RAPIDOCR_MODEL}")
    network = shared_network(model)
    listed = network.metadata.get("character")
    return PpocrReader(network, listed.split("\n") if listed else characters_in(folder / CONFIGURATION))


def characters_in(configuration: Path) -> list[str]:
    import yaml

    try:
        # The base loader keeps "1", "~" and "n" as the characters they are.
        return yaml.load(configuration.read_bytes(), yaml.CBaseLoader)["PostProcess"]["character_dict"]
    except (OSError, yaml.YAMLError, KeyError, TypeError) as error:
        raise ModelError(f"cannot read the model's characters from {configuration}: {error!r}") from None


def fetch(*, offline: bool) -> Path:
    """The folder of the cached copy. Once there is one, the hub is not contacted again."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read at import
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's layout is documented. The function that knows it would bring an HTTP client, a quarter second to load.
    for model in Path(HF_HUB_CACHE).glob(f"models--{REPOSITORY.replace('/', '--')}/snapshots/*/{MODEL}"):
        if model.is_file() and model.with_name(CONFIGURATION).is_file():
            return model.parent
    if offline:
        raise ModelError("the ppocr reader has not been downloaded, and --offline forbids fetching it")

    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(REPOSITORY, name, token=False) for name in (CONFIGURATION, MODEL)]
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = str(error.__cause__ or error).strip().splitlines()[0].removesuffix(": None.")
        raise ModelError(f"cannot fetch the ppocr reader, {REPOSITORY} ({cause})") from None
    return Path(paths[-1]).parent
