"""Runs accrete's side of the race on a small made-up problem. Usage: smoke_race.py PROGRAM"""

import math
import struct
import subprocess
import sys
import tempfile

x = [row / 50 - 2 for row in range(200)]
with tempfile.NamedTemporaryFile() as file:
    file.write(struct.pack("=3q400d", 200, 1, 1, *x, *(math.sin(2 * value) for value in x)))
    file.flush()
    curve = subprocess.check_output([sys.argv[1], file.name, "5", "0.5", "1"], text=True)
error = float(curve.split()[-1])
print(f"The race's entry reached an MSE of {error:.2g}")
sys.exit(error > 1e-4)
