# shellcheck shell=bash
# Sourced by the benchmarks' run scripts: installs the peers and starts Python among them.

benchmarks=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=cmake/setup.sh
source "$benchmarks/../cmake/setup.sh"
peers_prefix=$cache/peers

# Left set, the first two hold OpenBLAS to kernels that are slower than the ones it would pick.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1

install_python_peers() {
  install_conda_packages "$peers_prefix" python=3.12 scikit-learn pytorch-cpu pandas matplotlib-base \
    openblas mkl catboost smt jenn jax 'jaxlib=*=*cpu*' optax
}

# Prints the path of OpenBLAS or of MKL, whichever has the faster syrk on this processor.
faster_blas() {
  local library
  for library in "$peers_prefix"/lib/{libopenblas,libmkl_rt}.so; do
    LD_PRELOAD=$library "$peers_prefix/bin/python" -P -c '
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
