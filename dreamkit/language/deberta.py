"""Converts a DeBERTa-v3 entailment model to an int8 ONNX graph that reads one pair of texts at a time.

CTranslate2 lacks its attention by relative position, and the usual int8 export is too coarse for the safe test.
"""

from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from dreamkit.language.tokens import MAX_TOKENS

_LABELS = ("contradiction", "entailment", "neutral")
_RUNTIME = "com.microsoft"
_LARGEST = 64
"""Larger whole weights would overflow on x86 processors that lack VNNI."""
_MIXER = reduce(np.kron, [np.array([[1, 1], [1, -1]]) / np.sqrt(2)] * 5).astype(np.float32)
"""A rotation of 32 values at a time. It spreads the few huge ones, beside which int8 would round the rest to zero."""
Linear = tuple[np.ndarray, np.ndarray]


def convert(config: dict[str, Any], weights: dict[str, np.ndarray], folder: Path) -> None:
    """The word vectors stay outside the graph, so that only those in use are ever read."""
    weights = {key.removeprefix("deberta."): value for key, value in weights.items()}
    np.save(folder / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    onnx.save(_Graph(config, weights).model(), folder / "model.bin")


class _Graph:
    """Each method adds its steps, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], weights: dict[str, np.ndarray]) -> None:
        self.config, self.weights = config, weights
        self.width, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def model(self) -> onnx.ModelProto:
        window = self._window()
        states = self._norm("words", "embeddings.LayerNorm")
        for layer in range(layers := self.config["num_hidden_layers"]):
            attended = self._attention(states, f"encoder.layer.{layer}.attention.self", *window)
            if layer == layers - 1:  # Only the first token is classified.
                attended, states = (self._add("Slice", rows, [0], [1]) for rows in (attended, states))
            states = self._feed_forward(states, attended, f"encoder.layer.{layer}")
        words = helper.make_tensor_value_info("words", onnx.TensorProto.FLOAT, ["tokens", self.width])
        result = self._add("Concat", self._classify(states), states, axis=1)
        row = helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, [1, len(_LABELS) + self.width])
        graph = helper.make_graph(self.nodes, "entailment", [words], [row], self.constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def _add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"step{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def _part(self, name: str) -> Linear:
        return self.weights[f"{name}.weight"].astype(np.float32), self.weights[f"{name}.bias"].astype(np.float32)

    def _norm(self, rows: str, name: str) -> str:
        return self._add("LayerNormalization", rows, *self._part(name), epsilon=self.config["layer_norm_eps"])

    def _linear(self, rows: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        """In int8, with a scale for each token and for each output."""
        mixed = self._add("MatMul", self._add("Reshape", rows, [-1, len(_MIXER)]), _MIXER)
        mixed = self._add("Reshape", mixed, [-1, matrix.shape[1]])
        sizes = self._add("ReduceMax", self._add("Abs", mixed), [-1])
        matrix = (matrix.reshape(-1, len(_MIXER)) @ _MIXER).reshape(matrix.shape).T
        scales = np.abs(matrix).max(axis=0) / _LARGEST
        whole = np.rint(matrix / scales).astype(np.int8)
        product = self._add("DynamicQuantizeMatMul", self._add("Div", mixed, sizes), whole, scales, domain=_RUNTIME)
        return self._add("Add", self._add("Mul", product, sizes), bias)

    def _window(self) -> tuple[str, str, str, str]:
        """The range of distances that occur in the input, and the place in it of each pair of tokens, both ways."""
        count = self._add("Shape", "words", end=1)
        start, end = self._add("Sub", [MAX_TOKENS], count), self._add("Add", [MAX_TOKENS - 1], count)
        at = self._add("Range", 0, self._add("Squeeze", count), 1)
        places = self._add("Sub", self._add("Unsqueeze", self._add("Add", at, count), [1]), self._add("Add", at, [1]))
        places = self._add("Expand", places, [self.heads, 1, 1])
        return start, end, places, self._add("Transpose", places, perm=[0, 2, 1])

    def _attention(self, states: str, name: str, start: str, end: str, forth: str, back: str) -> str:
        query, key, value = (self._part(f"{name}.{part}_proj") for part in ("query", "key", "value"))
        scale = np.float32((3 * self.width / self.heads) ** -0.5)
        query = query[0] * scale, query[1] * scale
        joined = self._linear(states, *map(np.concatenate, zip(query, key, value, strict=True)))
        joined = self._add("Reshape", joined, [0, 3, self.heads, -1])
        joined = self._add("Transpose", joined, perm=[1, 2, 0, 3])
        queries, keys, values = (self._add("Gather", joined, part) for part in range(3))

        def by_distance(rows: str, projection: Linear, places: str) -> str:
            table = (self._distances() @ projection[0].T + projection[1]).T.reshape(self.heads, -1, 2 * MAX_TOKENS - 1)
            scores = self._add("MatMul", rows, self._add("Slice", table, start, end, [2]))
            return self._add("GatherElements", scores, places, axis=2)

        by_content = self._add("FusedMatMul", queries, keys, transB=1, domain=_RUNTIME)
        to_keys = self._add("Transpose", by_distance(keys, query, back), perm=[0, 2, 1])
        shares = self._add("Softmax", self._add("Sum", by_content, by_distance(queries, key, forth), to_keys))
        attended = self._add("Transpose", self._add("MatMul", shares, values), perm=[1, 0, 2])
        return self._add("Reshape", attended, [0, -1])

    def _distances(self) -> np.ndarray:
        """A vector for each distance between two tokens. Far ones share theirs, on a logarithmic scale."""
        buckets, longest = self.config["position_buckets"], self.config["max_position_embeddings"] - 1
        distances, near = np.arange(1 - MAX_TOKENS, MAX_TOKENS), buckets // 2
        far = near + np.ceil(np.log(np.abs(distances).clip(near) / near) / np.log(longest / near) * (near - 1))
        rows = np.where(np.abs(distances) > near, np.sign(distances) * far, distances).astype(int) + buckets
        table = self.weights["encoder.rel_embeddings.weight"][rows].astype(np.float32)
        table -= table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        gain, bias = self._part("encoder.LayerNorm")
        return np.asarray(table * gain + bias)

    def _feed_forward(self, states: str, attended: str, name: str) -> str:
        def joined(rows: str, states: str, part: str) -> str:
            total = self._add("Add", self._linear(rows, *self._part(f"{name}.{part}.dense")), states)
            return self._norm(total, f"{name}.{part}.LayerNorm")

        states = joined(attended, states, "attention.output")
        inner = self._add("Gelu", self._linear(states, *self._part(f"{name}.intermediate.dense")))
        return joined(inner, states, "output")

    def _classify(self, state: str) -> str:
        pooled = self._add("Gelu", self._add("Gemm", state, *self._part("pooler.dense"), transB=1))
        order = [self.config["label2id"][label] for label in _LABELS]
        matrix, bias = self._part("classifier")
        return self._add("Softmax", self._add("Gemm", pooled, matrix[order], bias[order], transB=1))
