"""fit on rows that follow each other in time."""

import datetime
import math
import random

from support import ProgramTest, surface


def sensor(drift):
    """Daily rows of date, season, reading and truth. The season betrays the sensor's age."""
    draw = random.Random(1)
    rows = []
    for day in range(600):
        date = datetime.date(2020, 1, 1) + datetime.timedelta(day)
        reading = draw.uniform(0, 1)
        truth = reading + drift * math.sin(day / 60) + draw.gauss(0, 0.05)
        rows.append([date, math.sin(day / 150) + draw.gauss(0, 0.005), reading, truth])
    return rows


class TimeOrder(ProgramTest):
    def fit_rows(self, rows, *options):
        return self.fit(self.write("d.csv", "date,season,x,y", rows), "-t", "y", *options)

    def test_reports_the_blocked_error_and_says_why(self):
        blocked = self.fit_rows(sensor(drift=1))
        at_random = self.fit_rows(sensor(drift=1), "--shuffled")
        self.assertIn("the dates in 'date' rise", blocked["warning"])
        self.assertIn("time", blocked["validation"])
        self.assertNotIn("warning", at_random)
        self.assertGreater(blocked["targets"][0]["error"], 1.25 * at_random["targets"][0]["error"])

    def test_latest_first(self):
        self.assertIn("the dates in 'date' fall", self.fit_rows(sensor(drift=1)[::-1])["warning"])

    def test_without_dates(self):
        self.write("d.csv", "season,x,y", [row[1:] for row in sensor(drift=1)])
        self.assertIn("alike from row to row", self.fit("d.csv", "-t", "y")["warning"])

    def test_order_that_does_no_harm(self):
        self.assertEqual(self.fit_rows(sensor(drift=0))["validation"], "at random")

    def test_named_time_in_shuffled_rows(self):
        rows = random.Random(1).sample(sensor(drift=1), 600)
        self.assertEqual(self.fit_rows(rows)["validation"], "at random")
        self.assertIn("time", self.fit_rows(rows, "--time", "date")["validation"])

    def test_a_sweep_is_no_drift_and_gets_both_estimates(self):
        start = datetime.datetime.fromisoformat("2024-05-01T00:00:00+00:00")
        levels = [k / 14 for k in range(15)]
        points = [(a, b) for a in levels for b in levels]
        rows = [
            [start + datetime.timedelta(minutes=k), a, b, math.sin(6 * a) * math.exp(b)]
            for k, (a, b) in enumerate(points)
        ]
        summary = self.fit_rows(rows)
        self.assertEqual(summary["validation"], "at random")
        self.assertRegex(
            summary["warning"], "at random, but .* latest rows.* sweeps through 'season'"
        )
        self.assertLess(summary["targets"][0]["error"], 0.05)

    def test_sorting_is_not_time(self):
        for column in 0, 2:
            self.write("d.csv", "a,b,y", sorted(surface(), key=lambda row, c=column: row[c]))
            self.assertEqual(self.fit("d.csv", "-t", "y")["validation"], "at random")
