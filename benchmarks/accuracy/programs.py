"""Running other programs."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from threadpoolctl import threadpool_info

ROOT = Path(__file__).resolve().parents[2]
# Set by peers.sh for the peers' sake. accrete runs as its users would run it.
PEER_VARIABLES = ("LD_PRELOAD", "GLIBC_TUNABLES")


def output_of(*command: object, keep: tuple[str, ...] = ()) -> str:
    """What a command prints; exits if it fails. It inherits only the PEER_VARIABLES in keep."""
    words = [str(word) for word in command]
    withheld = set(PEER_VARIABLES) - set(keep)
    environment = {name: value for name, value in os.environ.items() if name not in withheld}
    try:
        done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    except OSError as error:
        sys.exit(f"cannot run {words[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{done.stdout[-2000:]}{done.stderr}{shlex.join(words)}: exit {done.returncode}")
    return done.stdout


def blas_in_use() -> str:
    """The library that peers.sh chose."""
    chosen = Path(os.environ["LD_PRELOAD"]).resolve()
    (library,) = [info for info in threadpool_info() if Path(info["filepath"]).resolve() == chosen]
    return f"{library['internal_api']} {library['version']}"
