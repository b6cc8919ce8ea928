"""What the engineer knows, and the commands that give designs."""

import csv
import io
import math
import random

from support import ProgramTest, flowers


def runs(count=30):
    """Rows of a, b, y, z, dy/da and dy/db. y is least at (0.4, 0.7)."""
    draw = random.Random(1)
    points = [(draw.random(), draw.random()) for _ in range(count)]
    return [
        [a, b, math.cosh(a - 0.4) + (b - 0.7) ** 2, a + b, math.sinh(a - 0.4), 2 * (b - 0.7)]
        for a, b in points
    ]


class Design(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("d.csv", "a,b,y,z,dy/da,dy/db", runs())

    def rows(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.call(*arguments).stdout)))

    def test_derivatives_go_in_and_come_out(self):
        summary = self.fit("d.csv", "-t", "y,z", "--derivatives")
        self.assertEqual([column["name"] for column in summary["inputs"]], ["a", "b"])
        self.write("new.csv", "a,b", [[0.5, 0.5], [0.5, ""]])
        whole, partial = self.predict("new.csv", "--jacobian")
        self.assertEqual(list(whole), ["y", "z", "dy/da", "dy/db", "dz/da", "dz/db", "status"])
        self.assertAlmostEqual(float(whole["dy/db"]), -0.4, delta=0.01)
        self.assertEqual(partial["dy/db"], "NA")

    def test_derivative_columns_are_not_taken_for_inputs_without_a_word(self):
        done = self.call("fit", "d.csv", "-t", "y", "--effort", "quick", "-o", "model.json")
        self.assertIn("use --derivatives", done.stderr)
        self.write("slip.csv", "a,b,y,z,dy/da,dy/dc", runs())
        fit = ["-t", "y", "--derivatives", "-o", "model.json"]
        self.assert_refused("no column 'c'", "fit", "slip.csv", *fit)
        self.assert_refused("such as 'dy/da'", "fit", "d.csv", "--ignore", "dy*", *fit)

    def test_train_takes_derivatives(self):
        self.write("few.csv", "a,b,y,z,dy/da,dy/db", runs(6))
        self.write("test.csv", "a,b,y,z,dy/da,dy/db", runs(60)[6:])
        train = ["train", "few.csv", "-t", "y", "--inputs", "a,b", "--hidden", 3]
        plain = self.json(*train, "--test", "test.csv")["test_mse"]
        self.assertLess(self.json(*train, "--test", "test.csv", "--derivatives")["test_mse"], plain)
        self.assert_refused("training", *train, "--test", "few.csv", "--derivatives")

    def test_declarations_are_shown_and_contradictions_reported(self):
        known = ["--rising", "z:a", "--falling", "z:b", "--bounds", "y=1:", "--inputs", "a,b"]
        summary = self.fit("d.csv", "-t", "y,z", *known, "--report", "report.html")
        self.assertEqual(summary["targets"][0]["low"], 1)
        self.assertEqual(summary["targets"][1]["rising"], ["a"])
        self.assertRegex(summary["contradictions"][0], "contradict that z falls with b")
        for text in "z rises with a", "y is at least 1", "(declared falling)", "contradict":
            self.assertIn(text, self.read("report.html"))

    def test_faulty_declarations(self):
        fit = ["fit", "d.csv", "-t", "y", "--inputs", "a,b", "-o", "model.json"]
        self.assert_refused("--rising takes inputs.*no column 'q'", *fit, "--rising", "q")
        self.assert_refused("must run upwards", *fit, "--bounds", "y=1:0")
        self.assert_refused("from 0 to 1, but a row has 1.", *fit, "--bounds", "y=0:1")
        self.assert_refused("one value for 'a'", *fit, "--period", "a=0:360")

    def test_optimise(self):
        self.fit("d.csv", "-t", "y,z", "--derivatives")
        (best,) = self.rows("optimise", "model.json", "--minimise", "y", "--subject-to", "z<=1")
        self.assertEqual(list(best)[:5], ["a", "b", "y", "y_low", "y_high"])
        self.assertLessEqual(float(best["z"]), 1)
        self.assertAlmostEqual(float(best["b"]), 2 / 3, delta=0.01)
        done = self.call("optimise", "model.json", "--maximise", "z", "--fix", "a=0.5", "--quiet")
        self.assertRegex(done.stderr, "edge of the trusted domain")
        self.assert_refused("no design is feasible", "optimise", "model.json", "--reach", "y=0")
        self.assert_refused("--minimise takes targets", "optimise", "model.json", "--minimise", "a")
        self.assert_refused("Exactly 1 option", "optimise", "model.json", code=2)

    def test_optimise_a_probability(self):
        self.fit(self.write("f.csv", "length,soil,kind", flowers()), "-t", "kind")
        (best,) = self.rows("optimise", "model.json", "--maximise", "p_broom")
        self.assertEqual((best["soil"], best["kind"]), ("sand", "broom"))

    def test_suggest_from_no_runs_on(self):
        wanted = ["--minimise", "y", "--range", "a=0:1,b=10:20"]
        (self.folder / "empty.csv").touch()
        self.write("header.csv", "a,b,y", [])
        first = self.rows("suggest", *wanted)
        self.assertEqual(len(first), 10)
        self.assertEqual({row["y"] for row in first}, {"NA"})
        for name in "empty.csv", "header.csv":
            self.assertEqual(self.rows("suggest", name, *wanted), first)
        self.assert_refused("'b' needs a range", "suggest", "header.csv", *wanted[:3], "a=0:1")

    def test_the_output_of_suggest_serves_as_its_runs(self):
        wanted = ["--minimise", "y", "--range", "a=0:1,b=10:20"]
        rows = self.rows("suggest", *wanted)
        for finished in 0, len(rows):
            for row in rows[:finished]:
                row["y"] = float(row["a"]) ** 2 + float(row["b"])
            self.write("runs.csv", ",".join(rows[0]), [list(row.values()) for row in rows])
            self.assertEqual(list(self.rows("suggest", "runs.csv", *wanted)[0]), list(rows[0]))

    def test_suggest_with_runs(self):
        wanted = ["--minimise", "y", "--derivatives", "--ignore", "z", "--count", 2]
        first, second = self.rows("suggest", "d.csv", *wanted)
        self.assertEqual(list(first), ["a", "b", "y", "y_low", "y_high", "status"])
        self.assertAlmostEqual(float(first["a"]), 0.4, delta=0.01)
        self.assertNotEqual((first["a"], first["b"]), (second["a"], second["b"]))
