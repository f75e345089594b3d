"""Turn the trained locator and readers into the 8-bit networks that ship, which are two to three times as fast.

The convolutions run in whole numbers from the picture to the last of them, with channels last. The LSTM and the last
layers choose their scales as they run. onnxruntime's own static quantiser leaves the first layer five times slower.
"""

import argparse
import random
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from models.feed import persistently
from models.locator import samples as pages
from models.reader import samples as strips
from streamtext.geometry import Image
from streamtext.inference import WEIGHTS
from streamtext.recognition.readers import at_height

Array = NDArray[np.float32]
LARGEST = 63  # of a weight; with all 8 bits, processors without VNNI overflow
SIGNED_ZERO = 128
CONTRIB = "com.microsoft"


def best_scale(values: Array, levels: int) -> float:
    """The step that gives the least squared error, clipping included."""
    values = np.abs(values.ravel())
    counts, edges = np.histogram(values[values > 0], 2048)
    excess = (edges[1:] - edges[1:, None]).clip(0) ** 2 @ counts
    return float(edges[1 + np.argmin(excess + counts.sum() * (edges[1:] / levels) ** 2 / 12)] / levels)


def rounded(weights: Array, patches: Array) -> tuple[NDArray[np.int8], Array]:
    """`(outputs, inputs)` as whole numbers and a scale for each output.

    Each rounding error is made up for by the weights still to be rounded, as far as `patches`, `(samples, inputs)`,
    show their inputs to go together (GPTQ, Frantar et al., 2023).
    """
    scales = np.abs(weights).max(1).clip(1e-8) / LARGEST
    hessian = (patches.T @ patches).astype(float)
    spread = np.linalg.cholesky(np.linalg.inv(hessian + np.eye(len(hessian)) * hessian.diagonal().mean() / 100))
    columns = (weights / scales[:, None]).T.astype(float)
    for at, column in enumerate(columns):
        error = column - column.round().clip(-LARGEST, LARGEST)
        columns[at:] -= np.outer(spread[at:, at] / spread[at, at], error)
    return columns.T.round().astype(np.int8), scales


def in_blocks(planes: Array) -> Array:
    """`(n, 1, height, width)` as four planes of half the size: the fast kernels take four channels at a time."""
    count, _, height, width = planes.shape
    return (
        planes.reshape(count, height // 2, 2, width // 2, 2).transpose(0, 2, 4, 1, 3).reshape(count, 4, -1, width // 2)
    )


class Quantiser:
    """Rewrites a model's graph, given some of its inputs."""

    def __init__(self, model: onnx.ModelProto, batches: list[Array]) -> None:
        self._graph = graph = model.graph
        self._constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        nodes = list(graph.node)
        self._relus = {node.input[0]: node.output[0] for node in nodes if node.op_type == "Relu"}
        self._stem = next(node for node in nodes if node.op_type == "Conv")
        watched = [self._stem.input[0], *(n.output[0] for n in nodes if n.op_type in ("Relu", "Add", "Resize"))]
        (probe := onnx.ModelProto()).CopyFrom(model)
        probe.graph.output.extend(map(helper.make_empty_tensor_value_info, watched))
        session = onnxruntime.InferenceSession(probe.SerializeToString())
        runs = [session.run(watched, {"picture": batch}) for batch in batches]
        self._seen = {name: [run[at] for run in runs] for at, name in enumerate(watched)}
        self._scales: dict[str, tuple[str, str]] = {}
        """The names of the scale and the zero of each tensor that has become bytes."""
        self._nodes: list[onnx.NodeProto] = []

    def rewrite(self) -> None:
        for node in list(self._graph.node):
            inputs = [name for name in node.input if name in self._scales]
            if node == self._stem:
                self._first_convolution(node)
            elif node.op_type == "Conv" and node.output[0] in self._relus:
                self._convolution(node, self._constants[node.input[1]], self._seen[inputs[0]], **attributes_of(node))
            elif node.op_type == "Add" and inputs:
                terms = [part for name in inputs for part in (f"{name}.8", *self._scales[name])]
                self._add("QLinearAdd", [*terms, *self._scale(node.output[0])], f"{node.output[0]}.8", domain=CONTRIB)
            elif node.op_type == "Resize":
                self._scales[node.output[0]] = self._scales[inputs[0]]
                factors = self._constant(self._constants[node.input[2]][[0, 2, 3, 1]], np.float32)
                self._add("Resize", [f"{inputs[0]}.8", "", factors], f"{node.output[0]}.8", **attributes_of(node))
            elif node.op_type != "Relu":  # a byte with a zero of 0 is never negative
                for name in inputs:
                    planes = self._add("Transpose", [f"{name}.8"], perm=(0, 3, 1, 2))
                    self._add("DequantizeLinear", [planes, *self._scales[name]], name)
                self._nodes.append(node)
        used = {name for node in self._nodes for name in node.input}
        for field in (self._graph.node, self._graph.initializer, self._graph.value_info):
            del field[:]
        self._graph.node.extend(self._nodes)
        self._graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in self._constants.items() if k in used)

    def _first_convolution(self, node: onnx.NodeProto) -> None:
        """4x4 with a stride of 2 on pixels is 2x2 on blocks of four, once a border has been added."""
        name, border = node.input[0], ((0, 0), (0, 0), (1, 1), (1, 1))
        scale, zero = self._scale(name, SIGNED_ZERO)
        pixels = self._add("QuantizeLinear", [name, scale, zero])
        pixels = self._add("Pad", [pixels, self._constant(np.ravel(border, "F"), np.int64), zero])
        width = self._add("Div", [self._add("Shape", [pixels], start=3), self._constant([2], np.int64)])
        shape = self._add(
            "Concat", [self._constant([1, -1, 2], np.int64), width, self._constant([2], np.int64)], axis=0
        )
        blocks = self._add("Transpose", [self._add("Reshape", [pixels, shape])], perm=(0, 1, 3, 2, 4))
        self._add("Reshape", [blocks, self._constant([0, 0, 0, 4], np.int64)], f"{name}.8")
        seen = [in_blocks(np.pad(picture, border)) for picture in self._seen[name]]
        self._convolution(node, in_blocks(self._constants[node.input[1]]), seen, pads=[0] * 4)

    def _convolution(self, node: onnx.NodeProto, weights: Array, seen: list[Array], **attributes: object) -> None:
        source, target = node.input[0], self._relus[node.output[0]]
        patches = np.vstack([patches_of(planes[0], weights.shape[2:], attributes["pads"]) for planes in seen])
        whole, scales = rounded(weights.reshape(len(weights), -1), patches)
        bias = self._constants[node.input[2]] / (scales * self._constants[self._scales[source][0]])
        kernel = (whole.reshape(weights.shape), np.int8), (scales, np.float32), (0, np.int8)
        inputs = [f"{source}.8", *self._scales[source], *(self._constant(*part) for part in kernel)]
        inputs += [*self._scale(target), self._constant(bias.round(), np.int32)]
        self._add("QLinearConv", inputs, f"{target}.8", domain=CONTRIB, channels_last=1, **attributes)

    def _scale(self, name: str, zero: int = 0) -> tuple[str, str]:
        scale = best_scale(np.concatenate([seen.ravel() for seen in self._seen[name]]), 255 - zero)
        self._scales[name] = self._constant(scale, np.float32), self._constant(zero, np.uint8)
        return self._scales[name]

    def _constant(self, values: ArrayLike, kind: type) -> str:
        self._constants[name := f"constant{len(self._constants)}"] = np.asarray(values).astype(kind)
        return name

    def _add(self, kind: str, inputs: list[str], output: str = "", **attributes: object) -> str:
        self._nodes.append(node := helper.make_node(kind, inputs, [output or f"step{len(self._nodes)}"], **attributes))
        return node.output[0]


def attributes_of(node: onnx.NodeProto) -> dict[str, object]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def patches_of(planes: Array, size: tuple[int, ...], pads: list[int]) -> Array:
    """Some of the windows that a kernel sees, a row each."""
    windows = sliding_window_view(np.pad(planes, ((0, 0), pads[::2], pads[1::2])), size, (1, 2))
    rows, columns = (np.random.randint(side, size=60) for side in windows.shape[1:3])
    return windows[:, rows, columns].swapaxes(0, 1).reshape(len(rows), -1)


def quantise(path: Path, batches: list[Array]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = f"{folder}/folded.onnx"
        onnxruntime.InferenceSession(path, options)
        model = onnx.load(options.optimized_model_filepath)
    Quantiser(model, batches).rewrite()
    del model.opset_import[:]
    model.opset_import.extend([helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)])
    settings = {
        "per_channel": True,
        "reduce_range": True,
        "extra_options": {"DefaultTensorType": onnx.TensorProto.FLOAT},
    }
    quantize_dynamic(model, path, op_types_to_quantize=["LSTM", "MatMul"], **settings)


def line_crops(height: int, step: int) -> list[Image]:
    return [at_height(strip, height, step) for strip, _ in islice(persistently(strips.Samples().draw), 300)]


def pictures() -> list[Image]:
    samples = pages.Samples()
    return [samples.draw()[0] for _ in range(150)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=WEIGHTS, help="its files are rewritten")
    folder = parser.parse_args().folder
    for seed in (random.seed, np.random.seed, cv2.setRNGSeed):
        seed(0)
    inputs = {"reader": partial(line_crops, 32, 4), "wide-reader": partial(line_crops, 40, 6), "locator": pictures}
    for name, draw in inputs.items():
        path = folder / f"{name}.onnx"
        if path.exists() and CONTRIB not in {node.domain for node in onnx.load(path).graph.node}:  # else it is done
            quantise(path, [plane.astype(np.float32)[None, None] for plane in draw()])


if __name__ == "__main__":
    main()
