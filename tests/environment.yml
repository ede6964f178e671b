# The Python side of the tests and linters. `make test` installs it in .env-checks/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.13
  - pytest >=8,<10
  - ruff >=0.14,<1
  - mypy >=1.15,<3
  - onnxruntime >=1.18,<2 *cpu*
  - empyrical >=0.5.5,<1
  - pandas <3
  - numpy <2
