# The Python side of the tests and linters. `make test` installs it in .env-checks/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.13
  - pytest >=8,<10
  - ruff 0.16.*  # The linters find other faults with each release.
  - mypy 2.3.*
  - onnxruntime >=1.18,<2 *cpu*
  - empyrical >=0.5.5,<1
  - pandas <3
  - numpy <2
  - pyarrow-core >=14  # With openpyxl, it writes files as users' pandas does.
  - libparquet
  - openpyxl >=3.1,<4
  - polars >=1,<2
  - tqdm >=4.60,<5
  - nbclient >=0.10,<1
  - ipykernel >=6,<8
  - pip
  - hatchling >=1.25,<2
  - prometheus >=2.34,<4
