"""predict and export."""

from support import ProgramTest, flowers, surface


class Regression(ProgramTest):
    def setUp(self):
        super().setUp()
        self.fit(self.write("d.csv", "angle,bias,y", surface()), "-t", "y")

    def test_binds_columns_by_name(self):
        self.write("new.csv", "bias,note,angle", [[b, "x", a] for a, b, _ in surface()])
        self.assertEqual(self.predict("new.csv"), self.predict("d.csv"))

    def test_refuses_a_missing_column_before_any_output(self):
        done = self.call("predict", "model.json", "-", input="angel,bias\n1,15\n", code=1)
        self.assertRegex(done.stderr, "needs a column 'angle'.*Did you mean 'angel'")
        self.assertEqual(done.stdout, "")

    def test_writes_a_row_for_each_row(self):
        text = "id,angle,bias\np,1,15\nq,NA,15\n,,\n,,\nr,NA,NA\ns,1,1500\n"
        rows = self.predict("-", "--interval", 0.9, "--keep", "id", input=text)
        self.assertEqual(list(rows[0]), ["id", "y", "y_low", "y_high", "status"])
        self.assertEqual([row["id"] for row in rows], ["p", "q", "", "", "r", "s"])
        statuses = ["ok", "imputed: angle", *["no_input"] * 3, "out_of_range: bias"]
        self.assertEqual([row["status"] for row in rows], statuses)
        self.assertEqual(rows[4]["y"], "NA")
        self.assertTrue(float(rows[0]["y_low"]) < float(rows[0]["y"]) < float(rows[0]["y_high"]))

    def test_keeps_the_order_across_blocks(self):
        self.write("long.csv", "angle,bias,y", surface() * 50)
        rows = self.predict("long.csv")
        self.assertEqual(len(rows), 10000)
        for row, first in zip(rows, self.predict("d.csv") * 50, strict=True):
            self.assertAlmostEqual(float(row["y"]), float(first["y"]))

    def test_a_typo_is_an_error_with_its_line(self):
        text = "angle,bias\n1,15\n1,1o\n1,15\n"
        self.assert_refused("line 3, column 'bias'", "predict", "model.json", "-", input=text)

    def test_refuses_options_that_do_not_apply(self):
        self.assert_refused("between 0 and 1", "predict", "model.json", "d.csv", "--interval", 90)
        self.assert_refused(
            "only a classifier", "predict", "model.json", "d.csv", "--probabilities"
        )

    def test_exports(self):
        self.call("export", "model.json", "-o", "my-model.h", "--interval", 0.8)
        self.assertIn("my_model_predict", self.read("my-model.h"))
        self.call("export", "model.json", "-o", "model.onnx")
        self.assertIn(b"Gemm", (self.folder / "model.onnx").read_bytes())
        self.assert_refused("must end in .h", "export", "model.json", "-o", "model.py")


class Classes(ProgramTest):
    def test_labels_probabilities_and_unseen_categories(self):
        self.fit(self.write("d.csv", "length,soil,kind", flowers()), "-t", "kind")
        rows = self.predict("-", "--probabilities", input="soil,length\nsand,30\npeat,50\n")
        self.assertEqual(rows[0]["kind"], "broom")
        self.assertGreater(float(rows[0]["p_broom"]), 0.8)
        self.assertEqual([row["status"] for row in rows], ["ok", "unseen_category: soil"])
        self.assert_refused("no intervals", "predict", "model.json", "d.csv", "--interval", 0.9)

    def test_names_stay_text(self):
        self.write("d.csv", ["\x1b[2Jlength", "soil", "=kind"], flowers())
        done = self.call("fit", "d.csv", "-t", "=kind", "--effort", "quick", "-o", "model.json")
        self.assertNotIn("\x1b", done.stdout + done.stderr + self.call("inspect", "d.csv").stdout)
        self.assertEqual(list(self.predict("d.csv")[0]), ["'=kind", "status"])
