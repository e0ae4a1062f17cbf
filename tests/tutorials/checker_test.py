#!/usr/bin/python3
"""Shows that scripts/check-tutorials passes a true page, and fires on each kind of wrong one."""

import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def block(text: str) -> str:
    return f"# Title\n\n```console\n{text}\n```\n\nThe end.\n"


class Checker(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.md"
        (self.folder / "weft").write_text("the given build\n")

    def check(self, text: str, *options: str) -> tuple[int, str]:
        self.page.write_text(text)
        done = subprocess.run([ROOT / "scripts/check-tutorials", self.folder, self.page, *options],
                              capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def test_a_true_page_passes(self) -> None:
        page = block("$ seq 1 \\\n  9\n1\n...\n5\n6\n...\n"
                     "$ echo Run 9.9 s of CPU, 1,200 MiB, 7 cycles >&2\n"
                     "Run 0.1 s of CPU, 5 MiB, 7 cycles\n"
                     "$ echo progress: 5%; echo 999 Gb/s\n999 Gb/s\n"
                     "$ cat build/weft; exit 3\nthe ... build\n$ echo $?\n3")
        for text in (page, "\ufeff" + page.replace("\n", " \r\n") + "```sh\n$ false\n```"):
            status, output = self.check(text)
            self.assertEqual(status, 0, output)
            self.assertIn("ran 5, wrong 0", output)

    def test_a_wrong_page_fails_at_its_line(self) -> None:
        for text, report in [
                (block("$ seq 2\n1\n3"), ":4: other output"),
                (block("$ seq 2\n1"), ":4: other output"),
                (block("$ seq 2\n2"), ":4: other output"),
                (block("$ seq 2"), ":4: other output"),
                (block("$ seq 3\n...\n3\n...\n1\n..."), ":4: other output"),
                (block("$ echo 1 s of CPU, 7 cycles\n1 s of CPU, 8 cycles"), ":4: other output"),
                (block("$ echo 100.1\n100.2"), ":4: other output"),
                (block("$ true\n$ false | cat\n..."), ":5: exit status 1, not 0"),
                (block("$ true\n$ echo $?\n1"), ":4: exit status 0, not 1"),
                (block("1\n$ true"), ":4: a console block must start with a command"),
                ("```console\n$ true\n", ":1: this block is never closed"),
                ("  ```console\n  $ true\n  ```\n", ":1: a console block must not be indented"),
                ("```sh\ntrue\n```\n", ":1: the page has no command")]:
            with self.subTest(text):
                status, output = self.check(text)
                self.assertEqual(status, 1)
                self.assertIn("page.md" + report, output)

    def test_a_command_that_hangs_is_ended(self) -> None:
        self.assertIn("still running", self.check(block("$ sleep 600"), "--timeout", "0.1")[1])

    def test_refreshing_keeps_gaps_and_never_a_failure(self) -> None:
        rows = "$ printf 'head\\ntime 12 us\\nnew\\nrate 5\\ntail\\n'\n...\n"
        before = block(rows + "time 11 us\nrate ...\n...\n$ seq 2")
        after = block(rows + "time 12 us\nnew\nrate ...\n...\n$ seq 2\n1\n2")
        self.assertEqual(self.check(before, "--refresh")[0], 0)
        self.assertEqual(self.page.read_text(), after)
        self.assertEqual(self.check(after)[0], 0)
        self.assertEqual(self.check(block("$ seq 1; false"), "--refresh")[0], 1)
        self.assertEqual(self.page.read_text(), block("$ seq 1; false"))

    def test_files_last_for_the_page_and_stay_out_of_the_checkout(self) -> None:
        page = block("$ echo kept > examples/stray\n$ cat examples/stray\nkept")
        self.assertEqual(self.check(page)[0], 0)
        self.assertFalse((ROOT / "examples/stray").exists())


if __name__ == "__main__":
    unittest.main()
