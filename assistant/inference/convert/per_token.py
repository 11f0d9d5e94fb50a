"""8-bit quantisation of an encoder, with one scale for each output channel and one for each token.

ONNX Runtime's dynamic quantiser takes one activation scale for a whole batch, so a pair's verdict depends on what it
was batched with. Scaling each token by itself feeds the same integer kernel, and gives a text the same result in any
company.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

WEIGHT_LEVELS = 63
"""Seven bits: without VNNI, x86 adds pairs of products in 16 bits, and full-range weights overflow that silently."""
LEVELS = 127
TABLE_ROWS = 5000
"""Only the vocabulary's table is worth shrinking."""
TINY = 1e-12


def _to_int8(values: NDArray[np.float32], axis: int, levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(values).max(axis=axis, keepdims=True), TINY) / np.float32(levels)
    return np.rint(values / scales).astype(np.int8), scales.astype(np.float32)


class _Rewriter:
    def __init__(self, graph: Any, products: bool) -> None:
        self._products = products
        self._weights = {tensor.name: tensor for tensor in graph.initializer}
        # The exporter names a tied weight's other uses through Identity nodes.
        for node in graph.node:
            if node.op_type == "Identity" and node.input[0] in self._weights:
                self._weights[node.output[0]] = self._weights[node.input[0]]
        self._scaled: set[str] = set()
        self.constants: dict[str, NDArray[Any]] = {
            "q8/one": np.array(1, np.float32),
            "q8/zero": np.array(128, np.uint8),
            "q8/levels": np.array(LEVELS, np.float32),
            "q8/tiny": np.array(TINY, np.float32),
            "q8/last": np.array([-1], np.int64),
        }

    def rewrite(self, node: Any) -> Iterator[Any]:
        if self._products and node.op_type == "MatMul" and (weight := self._matrix(node.input[1])):
            yield from self._product(node.input[0], weight, node.output[0])
        elif node.op_type == "Gather" and (table := self._matrix(node.input[0])) and table.dims[0] >= TABLE_ROWS:
            yield from self._lookup(table, node.input[1], node.output[0])
        else:
            yield node

    def _matrix(self, name: str) -> Any:
        tensor = self._weights.get(name)
        return tensor if tensor and len(tensor.dims) == 2 and tensor.data_type == TensorProto.FLOAT else None

    def _product(self, x: str, weight: Any, y: str) -> Iterator[Any]:
        if x not in self._scaled:
            self._scaled.add(x)
            yield helper.make_node("Abs", [x], [f"{x}/abs"])
            yield helper.make_node("ReduceMax", [f"{x}/abs", "q8/last"], [f"{x}/peak"])
            yield helper.make_node("Add", [f"{x}/peak", "q8/tiny"], [f"{x}/range"])
            yield helper.make_node("Div", [f"{x}/range", "q8/levels"], [f"{x}/scale"])
            yield helper.make_node("Div", [x, f"{x}/scale"], [f"{x}/scaled"])
            yield helper.make_node("QuantizeLinear", [f"{x}/scaled", "q8/one", "q8/zero"], [f"{x}/u8"])
        w = f"{weight.name}/columns"
        values, scales = _to_int8(numpy_helper.to_array(weight), 0, WEIGHT_LEVELS)
        self.constants |= {w: values, f"{w}/scale": scales[0]}
        inputs = [f"{x}/u8", w, "q8/one", f"{w}/scale", "q8/zero"]
        yield helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}/unscaled"], domain="com.microsoft")
        yield helper.make_node("Mul", [f"{y}/unscaled", f"{x}/scale"], [y])

    def _lookup(self, table: Any, ids: str, y: str) -> Iterator[Any]:
        w = f"{table.name}/rows"
        self.constants[w], self.constants[f"{w}/scale"] = _to_int8(numpy_helper.to_array(table), 1, LEVELS)
        yield helper.make_node("Gather", [w, ids], [f"{y}/i8"])
        yield helper.make_node("Gather", [f"{w}/scale", ids], [f"{y}/scale"])
        yield helper.make_node("Cast", [f"{y}/i8"], [f"{y}/unscaled"], to=TensorProto.FLOAT)
        yield helper.make_node("Mul", [f"{y}/unscaled", f"{y}/scale"], [y])


def quantise_per_token(model: Any, *, products: bool = True) -> Any:
    """A quantised copy of a model of opset 18 or later. Without `products`, only the vocabulary's table changes."""
    graph = model.graph
    rewriter = _Rewriter(graph, products)
    nodes = [new for node in graph.node for new in rewriter.rewrite(node)]
    used = {output.name for output in graph.output}
    kept = []
    for node in reversed(nodes):
        if node.op_type != "Identity" or node.output[0] in used:
            kept.append(node)
            used.update(node.input)
    weights = [tensor for tensor in graph.initializer if tensor.name in used]
    weights += [numpy_helper.from_array(values, name) for name, values in rewriter.constants.items() if name in used]
    return helper.make_model(
        helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, weights),
        ir_version=model.ir_version,
        opset_imports=[*model.opset_import, helper.make_opsetid("com.microsoft", 1)],
    )
