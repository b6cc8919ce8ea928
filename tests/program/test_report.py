"""The report, as Chromium shows it."""

import collections
import html
import json
import os
import random
import re
import shutil
import subprocess

from support import ProgramTest, flowers, surface

HOSTILE = ["<script>console.error(1)</script>", "'\"></text></svg><img src=x>&amp;", "</title><b>"]

# Runs beside the report, which it shows in a frame as wide as a phone.
PROBE = """<iframe src=report.html width=360></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (what) => [...page.querySelectorAll(what)];
  const isDrawn = (f) => f.querySelector('rect, td, path.dots, path.line') && f.offsetHeight > 60;
  console.log('probed');
  document.querySelector('pre').textContent = JSON.stringify({
    plots: all('figure').filter(isDrawn).map((figure) => figure.dataset.plot),
    foreign: all('script, img, b, [src]').length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    text: page.body.textContent});
};
</script>"""


class Report(ProgramTest):
    def browse(self):
        browser = shutil.which("chromium")
        if not browser and os.environ.get("CI") != "true":
            self.skipTest("needs chromium on PATH")
        self.assertTrue(browser, "CI needs chromium on PATH")
        (self.folder / "probe.html").write_text(PROBE)
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
        ]
        flags += ["--disable-background-networking", "--disable-component-update"]
        flags += ["--allow-file-access-from-files", "--enable-logging=stderr", "--dump-dom"]
        flags += [f"--user-data-dir={self.folder / 'profile'}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [browser, *flags, (self.folder / "probe.html").as_uri()]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=120, check=True
        )
        self.assertEqual(re.findall(r':CONSOLE.*? "(.*?)"', done.stderr), ["probed"])
        page = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", done.stdout, re.DOTALL)[1]))
        self.assertEqual((page["foreign"], page["overflow"]), (0, 0))
        return collections.Counter(page["plots"]), page["text"]

    def test_regression_with_hostile_names(self):
        self.fit(self.write("d.csv", HOSTILE, surface()), "-t", "last", "--report", "report.html")
        plots, text = self.browse()
        once = ["predicted", "residuals", "baseline", "relevance", "ranges", "size", "history"]
        self.assertEqual(plots, {**dict.fromkeys(once, 1), "response": 2})
        for name in HOSTILE:
            self.assertIn(name, text)

    def test_classes_with_hostile_labels(self):
        rows = [[length, f"<img src={soil}>", f"<b>{kind}"] for length, soil, kind in flowers()]
        self.fit(self.write("d.csv", HOSTILE, rows), "-t", "last", "--report", "report.html")
        plots, text = self.browse()
        self.assertEqual([plots[kind] for kind in ("confusion", "baseline", "response")], [1, 1, 2])
        self.assertIn("<b>crocus", text)

    def test_wide_long_data_make_a_small_page(self):
        draw = random.Random(1)
        header = [f"x{'_' * 90}{k}" for k in range(80)] + [f"y{k}" for k in range(20)]
        inputs = [[draw.gauss(0, 1) for _ in range(79)] + [3] for _ in range(3000)]
        rows = [x + [1e12 * v + draw.gauss(0, 1e11) for v in x[:19]] + [7] for x in inputs]
        self.fit(
            self.write("d.csv", header, rows), "-t", "y*", "--seconds", 1, "--report", "report.html"
        )
        self.assertLess(len(self.read("report.html")), 600_000)
        plots, text = self.browse()
        self.assertLessEqual(plots["response"], 60)
        self.assertIn("8 of 20 targets", text)
