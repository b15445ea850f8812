"""Prints answers.jsonl: what Python and ansible-core make of seeded random text.

Run it with the reference's Python: `python record.py [COUNT] > answers.jsonl`.
"""

import fnmatch
import json
import posixpath
import random
import re
import shlex
import sys
import warnings
from collections.abc import Callable

from ansible.errors import AnsibleError
from ansible.parsing.splitter import parse_kv

PATTERN = r"a a b é A . \d \w \W \s \b ^ $ \Z * + ? *? {2} {,2} { | (a) (b|) (?P<n>\w) (?:ab) \1 [a-c] [^]a] [\w-] (?=a)\w (?<!b)a \n \- \q"
FLAGS = ["", "", "", "(?i)", "(?m)", "(?s)", "(?x) ", "(?a)"]
SUBJECT = ["a", "a", "b", "ab", "A", "é", "1", " ", "\n", "-", "{"]
TEMPLATES = ["-", r"<\g<0>>", r"\n\.", r"\1", r"\g<n>", r"\101", r"\q"]
LINE = ["a", "b=", "=", "chdir=", " ", " ", "  ", "\n", "\\", "\\n", '"', "'", '"x y"', "{{ ", " }}", "{{ x }}", "#"]
PATH = ["/", "/", "a", "b.c", ".", "..", ".d"]
GLOB = ["a", "b", "*", "?", "[ab]", "[!a]", "[a-c]", "[", "]", "-"]

rng = random.Random(1)


def text(pieces: list[str], most: int) -> str:
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def record(name: str, function: Callable[..., object], *arguments: str) -> None:
    try:
        answer = function(*arguments)
    except (AnsibleError, ValueError, IndexError, re.error):
        answer = "error"
    print(json.dumps([name, arguments, answer], ensure_ascii=False))


def search(pattern: str, subject: str) -> object:
    matches = (find(pattern, subject) for find in (re.search, re.match, re.fullmatch))
    return [[match and [match[0], *match.groups()] for match in matches], re.split(pattern, subject)]


def path(name: str) -> object:
    functions = (posixpath.normpath, posixpath.dirname, posixpath.basename, posixpath.splitext)
    return [*(function(name) for function in functions), posixpath.relpath(f"/x/{name}", "/x/a")]


warnings.simplefilter("ignore")
for _ in range(int(sys.argv[1]) if sys.argv[1:] else 100):
    regex = rng.choice(FLAGS) + text(PATTERN.split(), 4)
    record("search", search, regex, text(SUBJECT, 6))
    record("substitute", re.sub, regex, rng.choice(TEMPLATES), text(SUBJECT, 6))
    record("key_value", parse_kv, text(LINE, 8))
    record("command", lambda line: parse_kv(line, check_raw=True), text(LINE, 8))
    record("shell", lambda line: [shlex.split(line), shlex.split(line, comments=True)], text(LINE, 6))
    record("path", path, text(PATH, 6))
    record("glob", fnmatch.fnmatchcase, text(["a", "b", "c", "-"], 3), text(GLOB, 4))
