"""What is sent in place of predictions: a folder, an archive, an .onnx file or an estimator."""

import io
import os
import pickle
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from holdout._errors import InvalidInput
from holdout._estimators import is_estimator
from holdout._sandboxed import estimator
from holdout.files import Upload, to_upload
from holdout.v1 import file_pb2

_MODEL = re.compile(r".*\.(onnx|py)", re.IGNORECASE)
_ARCHIVE = re.compile(r"(?!.*\.[ct]sv\.).*\.(zip|tgz|tar(\.\w+)?)", re.IGNORECASE)
_MOST_BYTES = 1 << 30


def is_package(model: Any, has_features: Callable[[], bool]) -> bool:
    """An estimator or an archive is one only where the features are secret."""
    if not isinstance(model, str | os.PathLike):
        return is_estimator(model) and has_features()
    path = Path(model).expanduser()
    if path.is_dir() or _MODEL.fullmatch(path.name):
        return True
    return _ARCHIVE.fullmatch(path.name) is not None and has_features()


def packed(model: Any, columns: Sequence[str]) -> Upload:
    """`columns` are those of a prediction, for an estimator that gives a bare array."""
    if is_estimator(model):
        script = Path(estimator.__file__).read_bytes()
        return _zipped(
            type(model).__name__,
            iter([("model.pkl", _pickled(model, columns)), ("predict.py", script)]),
        )
    path = Path(model).expanduser().resolve()
    return _zipped(f"{path.name}/", _files(path)) if path.is_dir() else to_upload(path)


def _pickled(model: Any, columns: Sequence[str]) -> bytes:
    try:
        return pickle.dumps((model, list(columns)), protocol=4)
    except (AttributeError, TypeError, pickle.PicklingError) as error:
        advice = "Send a folder with a predict.py that builds it."
        raise InvalidInput(f"The estimator cannot be pickled: {error}. {advice}") from None


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Without hidden files and folders, such as .git, and without __pycache__."""
    size = 0
    for path in sorted(folder.rglob("*")):
        within = path.relative_to(folder)
        if any(part.startswith(".") or part == "__pycache__" for part in within.parts):
            continue
        if path.is_symlink() and not path.is_file():
            raise InvalidInput(
                f"{path} is a link to something other than a file. Put a copy in its place."
            )
        if path.is_file():
            if (size := size + path.stat().st_size) > _MOST_BYTES:
                raise InvalidInput(f"{folder} holds more than a package may, which is 1 GiB.")
            yield within.as_posix(), path.read_bytes()


def _zipped(name: str, files: Iterator[tuple[str, bytes]]) -> Upload:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files:
            archive.writestr(zipfile.ZipInfo(path), content)
    content = buffer.getvalue()
    return Upload(file_pb2.FileOptions(name=name, size=len(content)), lambda: io.BytesIO(content))
