"""Encodings, command lines and signals."""

import os
import subprocess
import time

from support import PROGRAM, ProgramTest, names

LINE = [[k / 7, k % 5, 2 * k + k % 5] for k in range(30)]


class System(ProgramTest):
    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, text=True, **pipes)

    def test_an_encoding_is_asked_for_and_then_read(self):
        # Long enough for characters to be cut by the ends of the reader's blocks
        text = "Core (°C),site\n" + "21.5,Zürich €\n" * 30_000
        for encoding in "windows-1252", "utf-16", "gb18030":
            (self.folder / "d.csv").write_bytes(text.encode(encoding))
            self.assert_refused("line 1 .*--encoding", "inspect", "d.csv")
            table = self.json("inspect", "d.csv", "--encoding", encoding)
            self.assertEqual(names(table["columns"]), ["Core (°C)", "site"])
            self.assertEqual(table["rows"], 30_000)
        self.assert_refused("not known", "inspect", "d.csv", "--encoding", "morse")
        (self.folder / "d.csv").write_bytes(b"a,b\n1,x\n2,\x81\n3,y\n")
        self.assert_refused("line 3 is not in the", "inspect", "d.csv", "--encoding", "cp1252")

    def test_whole_numbers_are_decimal(self):
        design = ["suggest", "--minimise", "y", "--range", "x=0:1"]
        padded = self.call(*design, "--seed", "010", "--count", "09").stdout
        self.assertEqual(padded, self.call(*design, "--seed", 10, "--count", 9).stdout)

    def test_an_unknown_command_is_called_one(self):
        self.assert_refused(r"no command fi\?t", "fi\x1bt", "d.csv", code=2)

    def test_an_array_that_is_cut_short_is_named(self):
        self.fit(self.write_npy("d.npy", LINE), "-t", "last")
        with self.start("predict", "model.json", self.write_npy("d.npy", LINE * 3000)) as running:
            running.stdout.readline()  # it now waits for the pipe, far from the end
            os.truncate(self.folder / "d.npy", 0)
            self.assertIn("cut short", running.communicate()[1])
        self.assertEqual(running.returncode, 1)

    def test_a_save_that_is_terminated_leaves_no_temporary_file(self):
        self.fit(self.write("d.csv", "a,b,y", LINE), "-t", "y")
        for step in range(100):
            with self.start("export", "model.json", "-o", "model.h") as running:
                time.sleep(step * 1e-4)
                running.terminate()
        self.assertEqual(list(self.folder.glob(".accrete-*")), [])
