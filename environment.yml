# Everything that builds and tests Apex Trader. `make` installs it in .env/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler >=1.9,<3
  - cmake >=3.29,<5
  - ninja >=1.11,<2
  - ccache >=4.10,<5
  - mold >=2.30,<3
  - clang-tools >=22,<23
  - clang-22  # For the headers that clang-tidy needs.
  - libgrpc >=1.78,<2
  - libprotobuf >=6.33,<8
  - libabseil >=20260526
  - libtorch >=2.10,<3 cpu_mkl*
  - libarrow >=22,<27
  - libparquet >=22,<27
  - icu >=75,<80
  - cli11 >=2.5,<3
  - tomlplusplus >=3.3,<4
  - nlohmann_json >=3.11,<4
  - indicators >=2.3,<3
  - inja >=3.4,<4
  - libonnx >=1.18,<2
  - libta-lib >=0.6,<1
  - gtest >=1.15,<2
  - gmock >=1.15,<2
  - benchmark >=1.9,<2
