# vectorbt is the ledger's oracle, and the peer of back-tests. It needs a later Python and NumPy than
# the other checks allow, so `make test` installs it by itself in .env-vectorbt/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - vectorbt >=0.28,<0.29
  - pandas <3
  - pyarrow-core >=14
  - libparquet
