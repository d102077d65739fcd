"""Builds and runs the code blocks of the README and the docs, and follows their links."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

TREE = Path(__file__).parents[2]
PAGES = [TREE / "README.md", *sorted(TREE.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
LIBRARY = "$(pkg-config --cflags --libs rankwise)"


def blocks(page: Path, language: str) -> list[str]:
    return [code for own, code in BLOCK.findall(page.read_text()) if own == language]


class Blocks(unittest.TestCase):
    def each(self, language: str) -> Iterator[tuple[Path, str]]:
        """Each in a new directory, with the files that the docs suppose."""
        found = [(page, code) for page in PAGES for code in blocks(page, language)]
        self.assertTrue(found)
        for page, code in found:
            self.enter()
            yield page, code

    def enter(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.directory / "build").symlink_to(TREE / "build")
        self.write("img.rw", "op twice(x: f32) -> f32 = 2 * x")
        self.write("app.c", "#include <rankwise.h>\nint main(void) { return *rw_last_error(); }")

    def write(self, name: str, text: str) -> None:
        (self.directory / name).write_text(text)

    def shell(self, script: str) -> str:
        settings = {
            "PATH": f"{TREE}/build/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{TREE}/build/lib/pkgconfig",
            "CMAKE_PREFIX_PATH": f"{TREE}/build",
            "PYTHONPATH": f"{TREE}/build/python",
            "OMPI_MCA_ess_singleton_isolated": "1",
            "OMPI_MCA_btl": "self",
        }
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=self.directory,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, f"{script}\n{done.stdout}{done.stderr}")
        return done.stdout

    def build_specs(self, page: Path, name: str, targets: str) -> None:
        self.write(f"{name}.rw", "\n".join(blocks(page, "rw")))
        self.shell(f"rankwise-gen {name}.rw -o out; ninja -C out {targets}")

    def test_each_has_a_language_that_is_tested(self) -> None:
        used = {own for page in PAGES for own, _ in BLOCK.findall(page.read_text())}
        self.assertEqual(used, {"rw", "c", "python", "sh", "cmake", "text"})

    def test_specs_and_their_examples(self) -> None:
        for page in PAGES:
            if any("example" in code for code in blocks(page, "rw")):
                self.enter()
                self.build_specs(page, "page", "objects/checks")
                self.shell("out/objects/checks --filter '*_examples/*'")
            else:
                self.assertTrue(blocks(page, "c") or not blocks(page, "rw"))

    def test_c(self) -> None:
        """One that needs a GPU runs too, though its calls are refused."""
        for page, code in self.each("c"):
            includes = "".join(re.findall(r"#include.*\n", code))
            self.write(
                "app.c",
                f"#include <rw_ops.h>\n{includes}int main(void) {{\n{code.replace(includes, '')}"
                "printf(\"Last error: '%s'\", rw_last_error());\n}",
            )
            own = ""
            if blocks(page, "rw"):
                self.build_specs(page, "rw", "")
                own = "-Iout out/librw.a"
            compiler = "mpicc" if "MPI_" in code else "cc"
            printed = self.shell(f"{compiler} -Wall -Werror app.c {own} {LIBRARY}; ./a.out")
            self.assertEqual("Last error: ''" in printed, "RW_CUDA" not in code, printed)
            for promised in re.findall(r"/\* (\[.*\]) \*/", code):
                self.assertIn(promised, printed)

    def test_python(self) -> None:
        for _, code in self.each("python"):
            self.write("app.py", code)
            runs = "import torch" not in code or importlib.util.find_spec("torch")
            self.shell("python3 app.py" if runs else "python3 -m py_compile app.py")

    def test_cmake(self) -> None:
        for _, code in self.each("cmake"):
            start = "cmake_minimum_required(VERSION 3.18)\nproject(app C)\n"
            self.write("CMakeLists.txt", f"{start}add_executable(app app.c)\n{code}")
            self.shell("cmake -B built; cmake --build built; built/app")

    def test_commands(self) -> None:
        """Those that build a whole tree take many minutes, so only their targets are checked."""
        for _, code in self.each("sh"):
            targets = re.findall(r"(?:\./bootstrap|ninja) (\w[\w-]*)", code)
            self.write("script", code)
            self.shell("sh -n script" if targets else "sh -e script")
            for target in targets:
                self.shell(f"ninja -C '{TREE}' -t query {target}")

    def test_diagnostics(self) -> None:
        for _, text in self.each("text"):
            if ": error: " in text:
                self.write("img.rw", f"{text.splitlines()[1]}\ntypes pixel = u8 | f32")
                self.assertEqual(self.shell("rankwise-gen --check img.rw 2>&1 || :"), text)

    def test_links(self) -> None:
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name} links to {path}")
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
                anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                self.assertIn(anchor, anchors, f"{page.name} links to {path}")
