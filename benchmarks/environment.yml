# What `make bench` times Apex Trader against. It installs this in .env-peers/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.12
  - stable-baselines3 >=2.7,<3
  - pytorch >=2.6,<3 cpu*
  # RLlib is part of ray-core, and needs the rest.
  - ray-core >=2.54,<2.55
  - dm-tree
  - lz4
  - pandas
  - pyarrow
  - pydantic
  - scipy
