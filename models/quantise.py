"""What 8-bit weights and activations would gain and cost: time a call, and how far the outputs move."""

import tempfile
import time
from pathlib import Path

import numpy as np
from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static

from models import packed
from models.synthesis.camera import shrunk
from streamtext.inference import WEIGHTS, Network
from streamtext.recognition.readers import at_height


class Batches(CalibrationDataReader):
    def __init__(self, batches: list[np.ndarray]) -> None:
        self._remaining = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"picture": batch} for batch in self._remaining), None)


def main() -> None:
    pages = [shrunk(page.picture, 400 / min(page.picture.shape)) for page in packed.pages("scene", held_out=True)]
    words = [crop for crop, _ in packed.crops("icdar2015", held_out=True)]
    trials = {  # the inputs, and what of an output decides the result
        "reader": ([at_height(crop, 32, 4) for crop in words], lambda scores: scores.argmax(2)),
        "wide-reader": ([at_height(crop, 40, 6) for crop in words], lambda scores: scores.argmax(2)),
        "locator": ([page[:384, :384] for page in pages], lambda maps: maps[:, 0] > 0.4),
    }
    for name, (pictures, decision) in trials.items():
        batches, results = [picture.astype(np.float32)[None, None] for picture in pictures], []
        with tempfile.TemporaryDirectory() as folder:
            paths = Path(folder, "full.onnx"), Path(folder, "small.onnx")
            quant_pre_process(WEIGHTS / f"{name}.onnx", paths[0], skip_symbolic_shape=True)  # folds the casts
            settings = {"per_channel": True, "reduce_range": True, "activation_type": QuantType.QUInt8}
            quantize_static(*paths, Batches(batches), op_types_to_quantize=["Conv", "Relu", "MatMul"], **settings)
            for network in map(Network, paths):
                before = time.process_time()
                results.append([decision(network(batch)) for batch in batches * 5])
                print(f"{name}: {200 * (time.process_time() - before) / len(batches):.2f} ms a call")
        full, small = (np.concatenate([result.ravel() for result in group]) for group in results)
        print(f"{name}: 8 bits change {np.sum(full != small) / np.count_nonzero(full):.1%} of the marked cells")


if __name__ == "__main__":
    main()
