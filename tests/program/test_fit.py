"""fit: the roles of columns, markers, and carrying on from a model."""

from support import ProgramTest, flowers, names, surface


class Fit(ProgramTest):
    def test_learns_and_estimates_its_error(self):
        summary = self.fit(self.write("d.csv", "a,b,y", surface()), "--target", "y")
        score = self.json("score", "model.json", self.write("new.csv", "a,b,y", surface(500, 2)))
        self.assertGreater(summary["seconds"], 0)
        self.assertNotIn("warning", summary)
        self.assertLess(score["targets"][0]["rmse"], 0.1)
        self.assertAlmostEqual(
            summary["targets"][0]["error"], score["targets"][0]["rmse"], delta=0.03
        )
        self.assertAlmostEqual(score["targets"][0]["coverage"], 0.9, delta=0.1)
        self.assertEqual(self.json("inspect", "model.json")["targets"], summary["targets"])

    def test_repeats_on_any_number_of_threads(self):
        self.write("d.csv", "a,b,y", surface())
        self.fit("d.csv", "-t", "y", "--threads", 1, model="one.json")
        self.fit("d.csv", "-t", "y", "--threads", 2, model="two.json")
        self.assertEqual(self.read("one.json"), self.read("two.json"))

    def test_columns_with_other_roles_are_never_inputs(self):
        rows = [[k, k * 7 % 200, k % 20, 1 + k % 3, k % 5, *r] for k, r in enumerate(surface())]
        rows[3][2] = "NA"
        self.write("d.csv", "id,day,batch,w,junk,a,b,y", rows)
        roles = ["--time", "day", "--group", "batch", "--weight", "w", "--ignore", "junk"]
        for inputs in [], ["--inputs", "day..b"]:
            summary = self.fit("d.csv", "-t", "y", *roles, *inputs)
            self.assertEqual(names(summary["inputs"]), ["a", "b"])
            self.assertEqual(summary["rows"], 199)

    def test_text_means_classes_and_categories(self):
        summary = self.fit(self.write("d.csv", "length,soil,kind", flowers()), "-t", "kind")
        self.assertEqual(summary["targets"][0]["classes"], ["aster", "broom", "crocus"])
        self.assertEqual(summary["inputs"][1]["levels"], ["clay", "sand"])
        self.write("new.csv", "length,soil,kind", [[30, "sand", "broom"], [30, "clay", "daisy"]])
        self.assertEqual(self.json("score", "model.json", "new.csv")["error_rate"], 0.5)

    def test_numbers_as_classes(self):
        self.write("d.csv", "a,y", [[a, 7 if a > 0 else -1] for a, _, _ in surface()])
        self.fit("d.csv", "-t", "y", "--classes")
        self.assertEqual([r["y"] for r in self.predict("-", input="a\n-1.5\n1.5\n")], ["-1", "7"])

    def test_a_marker_stops_the_fit_and_is_then_remembered(self):
        rows = surface()
        for row in rows[::10]:
            row[1] = -200
        self.write("d.csv", "a,b,y", rows)
        self.assert_refused("'b' holds -200.*--missing=-200", "fit", "d.csv", "-t", "y", "-o", "m")
        self.assertEqual(self.fit("d.csv", "-t", "y", "--ignore", "b")["rows"], 200)
        self.assertEqual(self.fit("d.csv", "-t", "y", "--real=-200")["missing"], [])
        self.fit("d.csv", "-t", "y", "--missing=-200,broken")
        self.write("new.csv", "a,b", [[1, "-200.0"], [1, "broken"], [-200, -200]])
        statuses = [row["status"] for row in self.predict("new.csv")]
        self.assertEqual(statuses, ["imputed: b", "imputed: b", "no_input"])
        self.assert_refused("one number or two", "inspect", "d.csv", "--missing=-200,0")

    def test_score_refuses_a_new_marker_in_the_target(self):
        self.fit(self.write("d.csv", "a,b,y", surface()), "-t", "y")
        self.write("new.csv", "a,b,y", [*surface(), [1, 15, -9999]])
        self.assert_refused("'y' holds -9999", "score", "model.json", "new.csv")

    def test_carries_on_with_other_columns_and_fewer_labels(self):
        self.fit(self.write("d.csv", "length,soil,kind", flowers()), "-t", "kind", model="old.json")
        rows = [row[::-1] for row in flowers(seed=2) if row[2] != "aster"]
        summary = self.fit(self.write("more.csv", "kind,soil,length", rows), "--from", "old.json")
        self.assertEqual(names(summary["inputs"]), ["length", "soil"])
        self.assertEqual(self.json("score", "model.json", "more.csv")["error_rate"], 0)
        self.write("more.csv", "kind,soil,length", [*rows, ["broom", "peat", 30]])
        self.assert_refused("not know 'peat'", "fit", "more.csv", "--from", "old.json", "-o", "m")

    def test_limits_the_size(self):
        self.write("d.csv", "a,b,y", surface())
        self.assertLessEqual(self.fit("d.csv", "-t", "y", "--max-weights", 30)["weights"], 30)

    def test_npy_gives_the_model_of_the_same_table(self):
        self.fit(self.write("d.csv", "c1,c2,c3", surface()), "-t", "c3", model="text.json")
        self.fit(self.write_npy("d.npy", surface()), "--target", "-1")
        self.assertEqual(self.read("model.json"), self.read("text.json"))
        self.assertEqual(self.predict("d.npy"), self.predict("d.csv"))

    def test_npy_of_floats_with_markers_and_labels(self):
        self.assertLess(
            self.fit(self.write_npy("d.npy", surface(), "f"), "-t", "last")["targets"][0]["error"],
            0.1,
        )
        rows = [[a, b if k % 9 else -99.9, k % 3 * 5, y] for k, (a, b, y) in enumerate(surface())]
        self.write_npy("d.npy", rows, "f")
        self.assert_refused("'c2' holds -99.9", "fit", "d.npy", "-t", "last", "-o", "m")
        summary = self.fit("d.npy", "-t", "last", "--missing=-99.9", "--categories", "c3")
        self.assertEqual(summary["inputs"][2]["levels"], ["0", "5", "10"])
        self.assertEqual(self.predict("d.npy")[0]["status"], "imputed: c2")
