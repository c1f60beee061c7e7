#!/usr/bin/env bash
# Runs mypy on the Python source, and the client's tests and the notebook on the newest releases of
# their libraries. tests/run.sh, which must have made the build, runs those tests on the oldest.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

python=build/python/bin/python
[[ -x $python ]] || micromamba create --yes --quiet --prefix "$PWD/build/python" --channel conda-forge \
  python=3.13 grpcio ipykernel libparquet matplotlib-base mypy nbclient onnxruntime pandas pandas-stubs \
  protobuf pyarrow-core pyelftools pytest scikit-learn skl2onnx types-protobuf zstandard

# In two halves, one for each core.
$python -B -m pytest -q "$@" tests/client/python >build/python.log 2>&1 &
trap 'wait; cat build/python.log' EXIT
$python -m mypy --config-file client/python/pyproject.toml --cache-dir build/mypy \
  client/python/holdout client/python/*.py client/examples/*.py deploy/*.py
$python -B -m pytest -q "$@" tests/inputs tests/notebook
wait $!
