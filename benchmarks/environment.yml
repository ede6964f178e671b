# What `make bench` times Apex Trader against. It installs this in .env-peers/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.13
  - stable-baselines3 >=2.7,<3
  - pytorch >=2.6,<3 cpu*
