"""Runs an ONNX model on a table. Its arguments are the model, each class, the input and the output.

A model has either an input for each column that it uses, under that column's name, or one input
that takes all columns but the ids.
"""

import re
import sys
from typing import Any

import numpy as np
import onnxruntime
import pandas as pd

_ROWS_AT_ONCE = 4096
_TYPES = {"float": "float32", "double": "float64", "string": "object"}


def _feed(inputs: list[Any], features: pd.DataFrame) -> dict[str, Any]:
    # Exporters put an underscore for whatever cannot stand in an identifier.
    names = {re.sub(r"\W", "_", name): name for name in features.columns}
    names |= {name: name for name in features.columns}
    feed = {}
    for each in inputs:
        if each.name not in names and len(inputs) > 1:
            sys.exit(f"The model's input {each.name} is none of {', '.join(features.columns)}.")
        cells = features[[names[each.name]]] if each.name in names else features
        kind = each.type.removeprefix("tensor(").removesuffix(")")
        if kind == "string":
            cells = cells.astype(object).fillna("").astype(str)
        elif "int" in kind and not (cells % 1 == 0).all(axis=None):
            sys.exit(
                f"The model's input {each.name} takes whole numbers, and the column has others."
            )
        values = cells.to_numpy(dtype=_TYPES.get(kind, kind))
        feed[each.name] = values.ravel() if len(each.shape) == 1 else values
    return feed


def _classes(labels: list[str], predicted: Any, probabilities: Any) -> list[str]:
    """Those of a tensor's columns. Exporters sort them, as the model's labels must bear out."""
    is_text = predicted is not None and predicted.dtype == object
    numeric = not is_text and all(re.fullmatch(r"-?[\d.]+", label) for label in labels)
    classes = sorted(labels, key=float) if numeric else sorted(labels)
    if len(classes) != probabilities.shape[1]:
        sys.exit(
            f"The model gives {probabilities.shape[1]} numbers a row, for {len(classes)} classes."
        )
    if not is_text and not numeric and classes != labels:
        sys.exit(
            f"The model numbers its classes, so they could be {', '.join(labels)} as the owner has "
            f"them, or {', '.join(classes)}. Train it on their names, or send a predict.py with it."
        )
    if is_text and np.mean(np.array(classes)[probabilities.argmax(axis=1)] == predicted) < 0.5:
        sys.exit(
            f"The model's columns are not in the order {', '.join(classes)}. Export it with ZipMap."
        )
    return classes


def _frame(outputs: list[Any], labels: list[str]) -> pd.DataFrame:
    first = outputs[0]
    is_one = not isinstance(first, list) and first.size == len(first)
    predicted = first.ravel() if is_one else None
    frame = pd.DataFrame({} if predicted is None else {"prediction": predicted})
    for numbers in outputs[int(is_one) : int(is_one) + 1]:
        by_class = pd.DataFrame(numbers)
        if not isinstance(numbers, list) or not set(map(str, by_class.columns)) <= set(labels):
            by_class = by_class.sort_index(axis=1)
            by_class.columns = pd.Index(_classes(labels, predicted, by_class.to_numpy()))
        cells = by_class.to_numpy()
        is_shares = np.allclose(cells.sum(axis=1), 1, atol=1e-3) and cells.min() > -1e-6
        kind = "probability" if is_shares else "margin"
        frame = pd.concat([frame, by_class.add_prefix(f"{kind}(").add_suffix(")")], axis=1)
    return frame


def _main(model: str, *rest: str) -> None:
    *labels, source, target = rest
    session = onnxruntime.InferenceSession(model)
    inputs = session.get_inputs()
    texts = {each.name for each in inputs if each.type == "tensor(string)"}
    as_written = {
        name: str
        for place, name in enumerate(pd.read_csv(source, nrows=0).columns)
        if place == 0 or texts & {name, re.sub(r"\W", "_", name)}
    }
    table = pd.read_csv(
        source, converters=as_written, low_memory=False, float_precision="round_trip"
    )
    step = 1 if inputs[0].shape[0] == 1 else _ROWS_AT_ONCE
    batches = [
        session.run(None, _feed(inputs, table.iloc[start : start + step, 1:]))
        for start in range(0, len(table), step)
    ]
    outputs = [
        [row for part in parts for row in part]
        if isinstance(parts[0], list)
        else np.concatenate(parts)
        for parts in zip(*batches, strict=True)
    ]
    frame = _frame(outputs, labels)
    frame.insert(0, str(table.columns[0]), table.iloc[:, 0])
    frame.to_csv(target, index=False)


if __name__ == "__main__":
    _main(*sys.argv[1:])
