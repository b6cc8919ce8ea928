"""check_onnx.py FOLDER: the ONNX files are valid, and ONNX Runtime agrees with the library."""

import sys
from pathlib import Path

from cases import Case, Rows, read_cases, skip

try:
    import numpy
    import onnx
    import onnxruntime  # type: ignore[import-untyped]
except ImportError as error:
    skip(f"{sys.executable} lacks {error.name}; set ACCRETE_PYTHON to one that has it")


def run(case: Case, suffix: str, x: Rows) -> dict[str, Rows]:
    path = case.path.with_suffix(suffix)
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    metadata = session.get_modelmeta().custom_metadata_map
    if [metadata[f"input.{i}"] for i in range(len(case.names))] != case.names:
        sys.exit(f"{path} does not name its inputs")
    results = session.run(None, {"x": numpy.array(x, "float32" if case.single else "float64")})
    names = [output.name.replace("probabilities", "value") for output in session.get_outputs()]
    return {
        name: result.reshape(len(x), -1).tolist()
        for name, result in zip(names, results, strict=True)
    }


def matches_library(case: Case) -> bool:
    expected = case.read_expected()
    found = run(case, ".onnx", expected["x"])
    if list(found) != case.required():
        sys.exit(f"{case.name} has the outputs {list(found)}")
    values = run(case, ".values.onnx", expected["x"])["value"]
    agrees = case.judge(found, expected)
    return agrees and case.error("value", values, expected) <= case.tolerance


if __name__ == "__main__":
    verdicts = [matches_library(case) for case in read_cases(Path(sys.argv[1]))]
    sys.exit(not all(verdicts))
