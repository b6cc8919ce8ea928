"""The layering of the headers, and the docs' code."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include" / "accrete"
ROOMS = ["core", "data", "net", "objective", "init", "train", "trainers", "sizing", "model", "io"]


def includes(header):
    return re.findall(r'^#include [<"](.*)[>"]', header.read_text("utf-8"), re.MULTILINE)


def squeezed(code):
    return "".join(code.split())


class Structure(unittest.TestCase):
    def test_a_folder_includes_only_from_folders_above_it(self):
        headers = list(HEADERS.glob("*/*.hpp"))
        self.assertEqual({header.parent.name for header in headers}, set(ROOMS))
        for header in headers:
            allowed = ROOMS[: ROOMS.index(header.parent.name) + 1]
            for name in includes(header):
                if name.startswith("accrete/"):
                    self.assertIn(name.split("/")[1], allowed, header)

    def test_the_umbrella_needs_eigens_core_alone(self):
        for header in HEADERS.rglob("*.hpp"):
            if header.parent.name == "io":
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
