# For `snakemake --sdm conda`. The jobs find affront itself in the checkout's scripts/.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2.13.0
  - transformers>=5,<6
  - anyascii
  - beautifulsoup4
  - emoji
  - gensim>=4.4
  - jinja2
  - matplotlib-base>=3.10
  - msgpack-python
  - onnxruntime
  - openpyxl
  - pandas>=3
  - pyarrow
  - requests
  - scikit-learn>=1.8
  - sentencepiece
  - tenacity
  - wordfreq=3.1.1
  - pip
  - pip:
      - deep-translator==1.11.4
      - onnx # conda-forge's needs another protobuf than its PyTorch does
