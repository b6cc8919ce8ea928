"""What the program says of glitches, scales and names, and how it renews a model's claims."""

import math
import random

from support import ProgramTest, surface


class Hazards(ProgramTest):
    def test_glitches_are_listed_by_line_and_can_be_kept(self):
        rows = surface()
        rows[10][2] += 40
        rows[99][2] -= 25
        self.write("d.csv", "a,b,y", rows)
        summary = self.fit("d.csv", "-t", "y", "--report", "r.html")
        self.assertEqual([cell["line"] for cell in summary["set_aside"]], [12, 101])
        target = summary["targets"][0]
        self.assertLess(target["error"], 0.1)
        self.assertGreater(target["error_with_set_aside"], 3)
        self.assertIn("lines 12, 101", self.call("inspect", "model.json").stdout)
        self.assertIn("lines 12, 101", self.read("r.html"))
        self.assertIn("with those set aside", self.read("r.html"))
        self.assertEqual(self.fit("d.csv", "-t", "y", "--keep-all")["set_aside"], [])

    def test_scales_are_named(self):
        rows = [[x, 5 * x**1.7] for x in (1.3**k for k in range(30))]
        summary = self.fit(self.write("d.csv", "x,y", rows), "-t", "y")
        self.assertEqual(
            (summary["inputs"][0]["scale"], summary["targets"][0]["scale"]), ("log", "log")
        )

    def test_failed_runs_stop_the_fit(self):
        rows = [[a, b, -1 if k % 5 == 0 else y + 0.2] for k, (a, b, y) in enumerate(surface())]
        self.write("d.csv", "a,b,y", rows)
        self.assert_refused("'y' holds -1 in 40 rows", "fit", "d.csv", "-t", "y", "-o", "m")

    def test_no_two_columns_have_one_name(self):
        self.write("d.csv", "y_low,y,status", [[a, y, b] for a, b, y in surface()])
        self.fit("d.csv", "-t", "y,status")
        done = self.call("predict", "model.json", "d.csv", "--interval", 0.9, "--keep", "y_low,y")
        header = "y_low_2,y_2,y,y_low,y_high,status,status_low,status_high,status_2"
        self.assertEqual(done.stdout.splitlines()[0], header)

    def test_class_weights(self):
        draw = random.Random(1)
        rows = [
            [x, "fault" if draw.random() < x / 4 else "good"] for x in (k / 500 for k in range(500))
        ]
        self.write("d.csv", "x,y", draw.sample(rows, 500))

        def label(*options):
            self.fit("d.csv", "-t", "y", *options)
            return self.predict("-", input="x\n0.9\n")[0]["y"]

        self.assertEqual(label(), "good")
        self.assertEqual(label("--class-weights", "balanced"), "fault")
        self.assertEqual(label("--class-weights", "fault=10"), "fault")
        for text, message in [
            ("worn=2", "no row has the class 'worn'"),
            ("fault", "numbers above 0"),
        ]:
            self.assert_refused(
                message, "fit", "d.csv", "-t", "y", "-o", "m", "--class-weights", text
            )

    def test_recalibrating_renews_the_error_and_the_intervals(self):
        self.fit(self.write("d.csv", "a,b,y", surface()), "-t", "y")
        draw = random.Random(3)
        for name, seed in [("new.csv", 2), ("later.csv", 3)]:
            self.write(
                name, "a,b,y", [[a, b, y + draw.gauss(0, 0.3)] for a, b, y in surface(600, seed)]
            )
        summary = self.json("recalibrate", "model.json", "new.csv", "-o", "renewed.json")
        self.assertAlmostEqual(summary["targets"][0]["error"], math.hypot(0.3, 0.05), delta=0.03)
        score = self.json("score", "renewed.json", "later.csv")
        self.assertAlmostEqual(score["targets"][0]["coverage"], 0.9, delta=0.04)
        self.write("few.csv", "a,b,y", surface(10))
        self.assert_refused("at least 20 rows", "recalibrate", "model.json", "few.csv", "-o", "m")

    def test_training_rows_are_no_test(self):
        self.write("d.csv", "a,b,y", surface())
        self.write("copy.csv", "b,a,y", [[b, a, y] for a, b, y in reversed(surface())])
        for test in "d.csv", "copy.csv":
            options = ["-t", "y", "--hidden", 3, "--test", test]
            self.assert_refused("200 of the 200 test rows", "train", "d.csv", *options)
