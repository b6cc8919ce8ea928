"""The layering of the headers, and the docs' code."""

import re
import unittest
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include" / "accrete"
# A folder includes only from those before it. io/ comes last, and has a rule of its own.
ROOMS = [
    "core",
    "kernel",
    "data",
    "net",
    "objective",
    "init",
    "train",
    "trainers/detail",
    "trainers",
    "sizing",
    "model",
    "fit/prepare",
    "fit/candidates",
    "fit",
]
MOST_HEADERS = 24


def includes(header):
    return re.findall(r'^#include [<"](.*)[>"]', header.read_text("utf-8"), re.MULTILINE)


def library():
    """For each header, the headers of the library that it includes."""
    return {
        header.relative_to(HEADERS): [
            Path(name).relative_to("accrete")
            for name in includes(header)
            if name.startswith("accrete/")
        ]
        for header in sorted(HEADERS.glob("*/**/*.hpp"))
    }


def rank(header):
    return len(ROOMS) if header.parts[0] == "io" else ROOMS.index(header.parent.as_posix())


def squeezed(code):
    return "".join(code.split())


class Structure(unittest.TestCase):
    def test_a_folder_includes_only_from_folders_above_it(self):
        headers = library()
        folders = {header.parent.as_posix() for header in headers if header.parts[0] != "io"}
        self.assertEqual(folders, set(ROOMS))
        upwards = [
            f"{header} includes {other}"
            for header, others in headers.items()
            for other in others
            if rank(other) > rank(header)
        ]
        self.assertEqual(upwards, [])

    def test_the_folders_of_io_form_no_cycle(self):
        # A subfolder is one node. A header of io/ itself is a node of its own, as some are helpers
        # below the subfolders and others are built on them.
        def node(header):
            return Path(*header.parts[:2])

        order = TopologicalSorter()
        for header, others in library().items():
            if header.parts[0] == "io":
                order.add(node(header), *{node(other) for other in others} - {node(header)})
        try:
            order.prepare()
        except CycleError as error:
            self.fail(" is included by ".join(map(str, error.args[1])))

    def test_no_folder_is_crowded(self):
        sizes = Counter(header.parent for header in library())
        self.assertEqual([folder for folder in sizes if sizes[folder] > MOST_HEADERS], [])

    def test_each_header_opens_with_its_job(self):
        silent = [
            str(header)
            for header in library()
            if not (HEADERS / header).read_text("utf-8").startswith("#pragma once\n\n// ")
        ]
        self.assertEqual(silent, [])

    def test_the_umbrella_needs_eigens_core_alone(self):
        for header in HEADERS.rglob("*.hpp"):
            if header.is_relative_to(HEADERS / "io"):
                continue
            for name in includes(header):
                self.assertRegex(name, r"^(accrete/(?!io/).*|Eigen/Core|omp\.h|[a-z_]+)$", header)

    def test_the_docs_cpp_comes_from_compiled_files(self):
        sources = [*ROOT.glob("examples/**/*.[ch]pp"), *ROOT.glob("tests/**/*.[ch]pp")]
        compiled = squeezed(" ".join(source.read_text("utf-8") for source in sources))
        snippets = 0
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            for code in re.findall(r"```cpp\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
                snippets += 1
                for paragraph in code.split("\n\n"):
                    self.assertTrue(squeezed(paragraph) in compiled, f"{page.name}:\n{paragraph}")
        self.assertGreater(snippets, 5)

    def test_the_docs_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")


if __name__ == "__main__":
    unittest.main()
