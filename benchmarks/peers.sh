# shellcheck shell=bash
# Sourced by the benchmarks' run scripts: installs the peers and starts Python among them.

benchmarks=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
peers_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/accrete/peers

# Left set, the first two hold OpenBLAS to kernels that are slower than the ones it would pick.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1

# install_debian_packages PACKAGE...
install_debian_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This benchmark takes its peers from Debian and needs apt-get for: $*" >&2
    return 1
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update >&2
  "${as_root[@]}" apt-get install -y --no-install-recommends "${missing[@]}" >&2
}

install_python_peers() {
  local package action=create complete=1
  local packages=(scikit-learn pytorch-cpu pandas matplotlib-base onnx onnxruntime openblas mkl
    ruff mypy)
  for package in "${packages[@]}"; do
    compgen -G "$peers_prefix/conda-meta/$package-[0-9]*.json" >/dev/null || complete=0
  done
  ((complete)) && return 0
  if ! command -v micromamba >/dev/null; then
    echo "The Python peers come from conda-forge: put micromamba on PATH and run this again." >&2
    return 1
  fi
  [[ -d $peers_prefix/conda-meta ]] && action=install
  micromamba "$action" -y -p "$peers_prefix" -c conda-forge python=3.12 "${packages[@]}" >&2
}

# Prints the path of OpenBLAS or of MKL, whichever has the faster syrk on this processor.
faster_blas() {
  local library
  for library in "$peers_prefix"/lib/{libopenblas,libmkl_rt}.so; do
    LD_PRELOAD=$library "$peers_prefix/bin/python" -c '
import os, timeit, numpy
a = numpy.ones((1024, 400), numpy.float32)
print(min(timeit.repeat(lambda: a.T @ a, number=1, repeat=20)), os.environ["LD_PRELOAD"])'
  done | LC_ALL=C sort -g | sed -n '1s/^[^ ]* //p'
}

# run_among_peers PACKAGE ARGUMENT...
# The peers get the faster BLAS, and a malloc that keeps freed memory, which spares them page
# faults on every temporary array. accuracy/programs.py withholds both from accrete.
run_among_peers() {
  local blas
  install_python_peers
  blas=$(faster_blas)
  LD_PRELOAD=$blas PYTHONPATH=$benchmarks \
    GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=1073741824 \
    exec "$peers_prefix/bin/python" -P -m "$@"
}
