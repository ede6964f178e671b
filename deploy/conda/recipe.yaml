# For rattler-build. It packages this checkout, or the repository that APEX_GIT_URL names.
context:
  git_url: ${{ env.get("APEX_GIT_URL", default="") }}

package:
  name: apex-trader
  version: 0.1.0

source:
  - if: git_url
    then:
      git: ${{ git_url }}
      rev: ${{ env.get("APEX_GIT_REV", default="HEAD") }}
    else:
      path: ../..

build:
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DAPEX_TESTS=OFF -DCMAKE_PREFIX_PATH="$PREFIX"
      -DAPEX_PLOTLY="$(find "$BUILD_PREFIX" -name plotly.min.js -print -quit)"
    - cmake --build build --parallel "$CPU_COUNT" --target programs
    - cmake --install build --strip
    - $PYTHON -m pip install ./python --no-deps --no-build-isolation

requirements:
  build:
    - gxx_linux-64 >=14,<16
    - sysroot_linux-64 2.28.*
    - cmake >=3.29,<5
    - ninja >=1.11,<2
    - plotly ==7.1.0
  # The ranges are those of environment.yml. Each library names its own run-time requirement.
  host:
    - libgrpc >=1.78,<2
    - libprotobuf >=6.33,<8
    - libabseil >=20260526
    - libtorch >=2.10,<3 cpu_mkl*
    - onednn >=3.7,<4 omp_*
    - libarrow >=24,<27
    - libparquet >=24,<27
    - glog >=0.7,<1
    - libzip >=1.10,<2
    - pugixml >=1.14,<2
    - prometheus-cpp >=1.3,<2
    - openssl >=3.2,<4
    - icu >=75,<80
    - cli11 >=2.5,<3
    - tomlplusplus >=3.3,<4
    - nlohmann_json >=3.11,<4
    - indicators >=2.3,<3
    - inja >=3.4,<4
    - libonnx >=1.18,<2
    - libta-lib >=0.6,<1
    - python 3.12.*
    - pip
    - hatchling
  run:
    # Left open, the solver takes a CUDA build of several gigabytes wherever it sees a GPU.
    - libtorch * cpu_mkl*
    - pandas >=2
    - pyarrow >=14
    - tqdm >=4.60

about:
  summary: Trains an ensemble of trading agents with Ape-X, and tests it out of sample
  license: MIT
  license_file: LICENSE
