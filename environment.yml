# The tools that scripts/setup installs in the user's cache.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - c-compiler
  # c-compiler leaves out `ar` and `ld` under their plain names.
  - binutils
  - binaryen=121
  - nodejs=22
  - shellcheck=0.11
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4
  - prometheus=2.34
  - kubernetes-helm=4.2
  - nginx=1.31
  - lua=5.1
  - crane=0.21
