# What `make bench` times training against. It installs this in .env-peers/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - jax >=0.6,<1
  - jaxlib * *cpu*
  - optax >=0.2,<1
