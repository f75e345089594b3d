"""Runs ONNX networks. No other module imports onnxruntime."""

import os
import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from streamtext.errors import ModelError

WEIGHTS = Path(__file__).with_name("weights")


class Network:
    """A network with one input and one output. It runs on the calling thread, and several threads may share it."""

    def __init__(self, path: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # our networks are too small for a pool to earn its overhead
        options.enable_mem_pattern = False  # it plans anew for every input size, and no two of ours are alike
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError(f"cannot load the model {path}: {str(error).splitlines()[0]}") from None
        self._input = self._session.get_inputs()[0].name
        self.input_shape: list[int | str] = self._session.get_inputs()[0].shape
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, batch: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._session.run(None, {self._input: batch})[0]


_load, _loading = cache(Network), defaultdict[Path, threading.Lock](threading.Lock)


def shared_network(path: Path) -> Network:
    """Loaded once, however many pipelines use it, and even if they all start at once."""
    with _loading[path]:
        return _load(path)
