"""The editors' grammar, applied as TextMate does: the earliest match wins, then the first rule."""

import json
import re
import unittest
from pathlib import Path

TREE = Path(__file__).parents[2]
RULES = json.loads((TREE / "editors/syntaxes/rankwise.tmLanguage.json").read_text())["patterns"]


def scopes(line: str) -> dict[str, str]:
    found, at = {}, 0
    while matches := [(m, r) for r in RULES if (m := re.compile(r["match"]).search(line, at))]:
        match, rule = min(matches, key=lambda each: each[0].start())
        for group, own in rule.get("captures", {"0": rule}).items():
            found[match[int(group)].strip()] = own["name"].removesuffix(".rankwise")
        at = match.end()
    return found


class Grammar(unittest.TestCase):
    def test_an_op(self) -> None:
        self.assertEqual(
            scopes("op f(kept rank: f32) -> f32 = sum[d](rank) * 1e-3 # 2 op x"),
            {
                "op": "storage.type",
                "f": "entity.name.function",
                "kept": "storage.modifier",
                "f32": "support.type",
                "sum": "support.function",
                "1e-3": "constant.numeric",
                "# 2 op x": "comment.line.number-sign",
            }
            | dict.fromkeys(["->", "=", "*"], "keyword.operator"),
        )

    def test_it_knows_every_keyword_and_dtype_of_the_generator(self) -> None:
        def words(file: str, pattern: str) -> list[str]:
            found = re.findall(pattern, (TREE / "gen" / file).read_text())
            self.assertGreater(len(found), 9)
            return found

        for word in [
            *words("syntax/lexer.re", r'[=|] "([a-z]+)"'),
            *words("syntax/declarations.c", r'\{"([a-z]+)", DECLARE'),
            *words("syntax/declarations.c", r'(?:accept\(p|is\(keyword), "([a-z]+)"'),
            *words("dtype.c", r'\] += \{"(\w+)"'),
        ]:
            self.assertIn(word, scopes(f"{word} x"))
