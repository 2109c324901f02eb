"""Writes THIRD-PARTY.txt: the licences of the crates in the native and the web player, on any system."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).parent
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice)", re.IGNORECASE)
COPYRIGHT = re.compile(r"^\W*(copyright (\(c\)|©|\d)|©).*$", re.IGNORECASE | re.MULTILINE)
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc", "wasm32-unknown-unknown"]
HEAD = """This game runs on Weft, which is under the MIT or the Apache-2.0 licence, at your option.
Weft's players hold the software below, not all of it on every system. Each name is followed by its licence, and by
where its source is. The texts of the licences come after the list.

Lua: MIT. Copyright (C) 1994-2025 Lua.org, PUC-Rio. https://www.lua.org
wasi-libc, with parts of musl and dlmalloc: MIT. https://github.com/WebAssembly/wasi-libc
The Rust standard library: MIT OR Apache-2.0. https://github.com/rust-lang/rust
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], cwd=HERE, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def linked() -> set[tuple[str, str]]:
    found = set()
    for target in TARGETS:
        player = "weft-web" if target.startswith("wasm") else "weft-player"
        tree = cargo(
            "tree", "--package", player, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none"
        )
        found |= {(name, version[1:]) for name, version, *_ in map(str.split, tree.splitlines())}
    return found


def licence_files(folder: Path, expression: str) -> list[Path]:
    """Where MIT is one choice, it is the one taken."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and LICENCE_FILE.match(path.name))
    chosen = [path for path in files if "mit" in path.name.lower() and "AND" not in expression]
    return (chosen or files) + sorted(folder.glob("assets/*/LICENSE"))


def main() -> None:
    crates, lines = linked(), []
    users: dict[str, set[str]] = defaultdict(set)
    texts: dict[str, str] = {}
    for package in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        name, expression = package["name"], package["license"] or "see below"
        if (name, package["version"]) not in crates or package["source"] is None:
            continue
        holders = set()
        for path in licence_files(Path(package["manifest_path"]).parent, expression):
            text = path.read_text(encoding="utf-8", errors="replace")
            holders |= {match.group().strip() for match in COPYRIGHT.finditer(text)}
            key = re.sub(r"\W", "", COPYRIGHT.sub("", text).lower())
            texts.setdefault(key, re.sub(r"\n\s*\n", "\n\n", COPYRIGHT.sub("", text)).strip())
            users[key].add(name)
        lines.append(f"{name} {package['version']}: {expression}. {package['repository'] or ''}".strip())
        lines += [f"    {holder}" for holder in sorted(holders)]
    sections = [f"\n{'=' * 80}\nFor {', '.join(sorted(users[key]))}:\n\n{text}\n" for key, text in texts.items()]
    (HERE / "THIRD-PARTY.txt").write_text(HEAD + "\n".join(lines) + "\n" + "".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
