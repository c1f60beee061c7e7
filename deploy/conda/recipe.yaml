# The conda package: both programs and the Python client. deploy/package.sh builds it.
package:
  name: holdout
  version: ${{ env.get("HOLDOUT_VERSION") }}

source:
  path: ../..

build:
  script:
    - >-
      cmake $CMAKE_ARGS -S . -B build -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    - cmake --build build --parallel $CPU_COUNT --target holdoutd holdout
    - cmake --install build --strip --component programs
    - $PYTHON -m pip install --no-deps --no-build-isolation ./client/python
  python:
    version_independent: true

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
  host:
    - cli11
    - cmark-gfm
    - eigen
    - fast_float
    - hatchling
    - icu
    - libabseil
    - libarchive * lgpl_*  # The other builds link lzo, which is under the GPL.
    - libboost-devel
    - libgrpc
    - libhwy
    - libpq
    - libprotobuf
    - libsodium
    - libsqlite
    - nlohmann_json
    - openssl
    - pip
    - prometheus-cpp
    - python
    - simdjson
    - spdlog
    - zlib
  run:
    - cmark-gfm
    - grpcio >=1.51
    - libarchive * lgpl_*
    - numpy >=1.24
    - pandas >=1.5
    - protobuf >=4.21
    - python >=3.10
    - zstandard >=0.20
  ignore_run_exports:
    from_package: [libboost-devel, python]

about:
  license: Apache-2.0
  license_file: LICENSE
  summary: Keeps a test set honest while people keep asking it questions
