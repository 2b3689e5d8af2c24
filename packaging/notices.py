"""Prints the third-party notices. cargo-deny says which crates count, and the texts are each crate's own files."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_COMPILED = {"tests", "benches", "examples", "assets"}
RULE = "=" * 100

PREFACE = """\
Third-party notices for Fescue

Fescue is built with Rust's standard library (MIT OR Apache-2.0) and the crates below. The list covers Linux, Windows
and macOS, so each package holds only some of them. Where a crate offers a choice of licences, Fescue takes a
permissive one. No crate is modified. The source of each, those under MPL-2.0 included, is at its address below, and
`cargo info NAME@VERSION` fetches it.

The fonts come with epaint_default_fonts. The simplex noise that twigl shaders get follows McEwan, Sheets, Gustavson and
Richardson, "Efficient computational noise in GLSL" (2012).

Each licence text follows the names of the crates that it came with. A crate that comes with none is listed with its
authors, who hold the copyright. Its terms are those printed here for other crates under the same licence.
"""


@dataclass
class Crate:
    name: str
    licence: str
    licence_ids: set[str]
    authors: list[str]
    repository: str
    texts: list[str]


def cargo(*arguments: str) -> bytes:
    return subprocess.run(["cargo", *arguments], cwd=HERE.parent, stdout=subprocess.PIPE, check=True).stdout


def is_notice(path: Path) -> bool:
    if path.suffix == ".rs" or NOT_COMPILED.intersection(path.parts):
        return False
    # A font's licence is named after the font, or after the licence.
    return bool(NOTICE_NAME.search(str(path))) or path.match("fonts/*.txt")


def texts_in(folder: Path) -> list[str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and is_notice(path.relative_to(folder)))
    return [path.read_text(encoding="utf-8", errors="replace").strip("\n") for path in files]


def bundled_crates() -> list[Crate]:
    config = str(HERE / "deny.toml")
    listed = json.loads(cargo("deny", "--locked", "list", "--config", config, "--layout", "crate", "--format", "json"))
    crates = []
    for package in json.loads(cargo("metadata", "--locked", "--format-version", "1"))["packages"]:
        name = f"{package['name']} {package['version']}"
        entry = listed.get(f"{name} {package['source']}")
        if entry is None:
            continue
        crates.append(
            Crate(
                name=name,
                licence=package["license"],
                licence_ids=set(entry["licenses"]),
                authors=package["authors"],
                repository=package["repository"] or "",
                texts=texts_in(Path(package["manifest_path"]).parent),
            )
        )
    # Fescue itself is listed too.
    if len(crates) != len(listed) - 1:
        sys.exit(f"cargo-deny lists {len(listed) - 1} crates, and cargo metadata has {len(crates)} of them")
    return crates


def require_texts(crates: list[Crate]) -> None:
    printed = {licence for crate in crates if crate.texts for licence in crate.licence_ids}
    for crate in crates:
        if not crate.texts and not crate.licence_ids <= printed:
            sys.exit(f"{crate.name} has no licence file, and no other crate has the text of {crate.licence}")


def notices(crates: list[Crate]) -> str:
    lines = [PREFACE, RULE]
    # Many crates have the same text, but for its spacing.
    sharing: dict[str, list[str]] = defaultdict(list)
    first_seen: dict[str, str] = {}
    for crate in crates:
        lines.append(f"{crate.name} ({crate.licence}) {crate.repository}".rstrip())
        if not crate.texts:
            lines.append(f"    by {', '.join(crate.authors) or 'its contributors'}")
        for text in crate.texts:
            sharing[first_seen.setdefault("".join(text.split()), text)].append(crate.name)
    for text, names in sharing.items():
        lines += ["", RULE, *dict.fromkeys(names), RULE, "", text]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    found = bundled_crates()
    require_texts(found)
    sys.stdout.buffer.write(notices(found).encode())
