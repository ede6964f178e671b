# environment.yml with the CUDA build of LibTorch: `make ENVIRONMENT=environment-cuda.yml`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler >=1.9,<3
  - binutils
  - sysroot_linux-64 2.28.*  # The oldest glibc that is supported, so that every build tries it.
  - glog >=0.7,<1
  - cmake >=3.29,<5
  - ninja >=1.11,<2
  - ccache >=4.10,<5
  - mold >=2.30,<3
  - clang-tools >=22,<23
  - clang-22  # For the headers that clang-tidy needs.
  - libgrpc >=1.78,<2
  - libprotobuf >=6.33,<8
  - libabseil >=20260526
  - libtorch >=2.10,<3 cuda*mkl*
  # For the headers that capturing a graph needs.
  - cuda-nvcc
  - cuda-libraries-dev
  - onednn >=3.7,<4 omp_*
  - libarrow >=24,<27
  - libparquet >=24,<27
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
  - gtest >=1.15,<2
  - gmock >=1.15,<2
  - benchmark >=1.9,<2
