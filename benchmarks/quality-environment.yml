# The forecasters that `make quality` scores beside Apex Trader. It installs this in .env-quality/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.13
  - lightgbm >=4.5,<5
  - liblightgbm * cpu*
  - scikit-learn >=1.5,<2
