"""Writes a trained network as the ONNX file that ships."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn


def store_in_half_precision(graph: onnx.GraphProto) -> None:
    """onnxruntime folds the casts as it loads the file, and computes in single precision."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def export(network: nn.Module, shape: tuple[int, ...], free: dict[int, str], path: Path, **metadata: str) -> None:
    """`shape` is that of any input, and the axes in `free` are left open."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    names = {"input_names": ["picture"], "output_names": ["scores"], "dynamic_axes": {"picture": free}}
    torch.onnx.export(network.cpu().eval(), (torch.zeros(shape),), partial, dynamo=False, opset_version=17, **names)
    model = onnx.load(partial)
    store_in_half_precision(model.graph)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, partial)
    partial.replace(path)
