"""Loads an ONNX file, in half precision or in 8 bits, back into the PyTorch network that it was exported from.

Export folds batch normalisation into the convolutions, so its statistics are gone. Each such layer comes back as a
plain scale and shift, and must stay in evaluation mode: see `freeze_statistics`.
"""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import nn

from models.reader.network import StripReader

Array = NDArray[np.float32]
KERNEL_RMS = 0.1  # about that of a trained kernel, so that a learning rate means what it did
RESTORED = -1  # as a layer's count of batches, so that checkpoints keep the mark
UNSEEN_CLASS_BIAS = -4.0  # under that of the class it is copied from


class Weights:
    """The weights of a graph in single precision."""

    def __init__(self, path: Path) -> None:
        model = onnx.load(path)
        metadata = {entry.key: entry.value for entry in model.metadata_props}
        self.characters = metadata.get("character", "").replace("\n", "")
        """Those of a recognizer, in the order of its classes. The displays' file does not list them."""
        self._nodes = list(model.graph.node)
        self._arrays = {t.name.removesuffix(".half"): numpy_helper.to_array(t) for t in model.graph.initializer}

    def convolutions(self) -> Iterator[tuple[str, Array, Array]]:
        """The name in the network, the kernel and the bias of each. An output is named after the layer that gave it."""
        for node in self._nodes:
            if node.op_type == "Conv":
                yield node.output[0].split("/")[-2], self._floats(node.input[1]), self._floats(node.input[2])
            elif node.op_type == "QLinearConv":  # its output is that of the ReLU, two layers on
                input_scale, kernel, scales, bias = (self._floats(node.input[at]) for at in (1, 3, 4, 8))
                name = neighbour(node.output[0].split("/")[-2], -2)
                yield name, kernel * scales[:, None, None, None], bias * scales * input_scale

    def lstm(self) -> tuple[Array, Array, Array]:
        """Input weights, recurrent weights and biases, as ONNX's LSTM operator takes them."""
        node = next(node for node in self._nodes if node.op_type.endswith("LSTM"))
        inputs, recurrent, biases = (self._floats(name) for name in node.input[1:4])
        if node.op_type == "DynamicQuantizeLSTM":
            return inputs.swapaxes(1, 2), recurrent.swapaxes(1, 2), biases
        return inputs, recurrent, biases

    def linear_layers(self) -> Iterator[tuple[Array, Array]]:
        """The `(outputs, inputs)` matrix and the bias of each."""
        matrices = [self._floats(node.input[1]).T for node in self._nodes if node.op_type.startswith("MatMul")]
        biases = [self._floats(name) for name in sorted(self._arrays) if name.endswith(".bias")]
        return zip(matrices, biases, strict=True)

    def _floats(self, name: str) -> Array:
        values = self._arrays[name].astype(np.float32)
        if name.endswith("_quantized"):
            scale, zero = (self._arrays[name.replace("quantized", part)] for part in ("scale", "zero_point"))
            return (values - zero[..., None, :]) * scale[..., None, :]
        return values


def assign(parameter: torch.Tensor, values: Array) -> None:
    if values.shape != parameter.shape:
        raise ValueError(f"the file holds another design: {values.shape} for a weight of {tuple(parameter.shape)}")
    parameter.data.copy_(torch.tensor(values))


def layers_of(network: nn.Module, kind: type[nn.Module]) -> list[nn.Module]:
    return [layer for layer in network.modules() if isinstance(layer, kind)]


def out_of_blocks(kernel: Array) -> Array:
    """Undoes `models.quantise.in_blocks`, which turns a first layer's 4x4 kernel into four planes of 2x2."""
    return kernel.reshape(-1, 2, 2, 2, 2).transpose(0, 3, 1, 4, 2).reshape(-1, 1, 4, 4)


def neighbour(name: str, step: int) -> str:
    """The name of the layer `step` places on in the same `nn.Sequential`; empty if it is in none."""
    parent, _, index = name.rpartition(".")
    return f"{parent}.{int(index) + step}" if index.isdigit() else ""


def restore_convolutions(network: nn.Module, weights: Weights) -> None:
    layers = dict(network.named_modules())
    for name, kernel, bias in weights.convolutions():
        convolution, norm = layers[name], layers.get(neighbour(name, 1))
        if convolution.in_channels == 1 and kernel.shape[1] == 4:
            kernel = out_of_blocks(kernel)
        if not isinstance(norm, nn.BatchNorm2d):
            assign(convolution.weight, kernel)
            assign(convolution.bias, bias)
            continue
        scales = np.sqrt(np.square(kernel).mean((1, 2, 3))).clip(1e-8) / KERNEL_RMS
        assign(convolution.weight, kernel / scales[:, None, None, None])
        assign(norm.weight, scales)
        assign(norm.bias, bias)
        norm.running_mean.zero_()
        norm.running_var.fill_(1 - norm.eps)
        norm.num_batches_tracked.fill_(RESTORED)


def restore_lstm(lstm: nn.LSTM, weights: Weights) -> None:
    def in_torch_order(gates: Array) -> Array:
        input_gate, output_gate, forget_gate, cell = np.split(gates, 4)
        return np.concatenate([input_gate, forget_gate, cell, output_gate])

    for suffix, inputs, recurrent, biases in zip(("l0", "l0_reverse"), *weights.lstm(), strict=True):
        names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
        for name, values in zip(names, (inputs, recurrent, *np.split(biases, 2)), strict=True):
            assign(getattr(lstm, f"{name}_{suffix}"), in_torch_order(values))


def plain_form(character: str) -> str:
    if unicodedata.category(character) == "Sc":
        return "€"
    return unicodedata.normalize("NFKD", character)[0].replace("\N{MINUS SIGN}", "-")


def restore_head(head: nn.Module, weights: Weights, characters: str) -> None:
    known = {character: number for number, character in enumerate(weights.characters or characters, 1)}
    sources = [0, *(known.get(c) or known.get(plain_form(c)) or known.get("#", 1) for c in characters)]
    unseen = [False, *(character not in known for character in characters)]
    *hidden, (matrix, bias) = weights.linear_layers()
    last = matrix[sources], bias[sources] + np.float32(UNSEEN_CLASS_BIAS) * np.array(unseen)
    for layer, (matrix, bias) in zip(layers_of(head, nn.Linear), [*hidden, last], strict=True):
        assign(layer.weight, matrix)
        assign(layer.bias, bias)


def restore(network: nn.Module, path: Path) -> None:
    """A recognizer may know more characters than the file. Each starts as a faint copy of a like one, as ⁴ of 4."""
    weights = Weights(path)
    restore_convolutions(network, weights)
    if isinstance(network, StripReader):
        restore_lstm(network.context, weights)
        restore_head(network.head, weights, network.characters)


def freeze_statistics(network: nn.Module) -> None:
    """Keeps restored batch normalisation a plain scale and shift. Call it after `train()`."""
    for norm in layers_of(network, nn.BatchNorm2d):
        if norm.num_batches_tracked == RESTORED:
            norm.eval()
