"""Runs godot-cpp's binding generator, without SCons: `gdextest_bindings.py GODOT_CPP OUTPUT OPTIONS`."""

from __future__ import annotations

import importlib
import inspect
import json
import re
import runpy
import sys
from pathlib import Path
from typing import Any


def generate(godot_cpp: Path, output: Path, options: dict[str, Any]) -> None:
    sys.path[:0] = [str(godot_cpp), str(godot_cpp / "tools")]
    if not (godot_cpp / "build_profile.py").exists():
        sys.exit("this godot-cpp is too old: gdextest needs the bindings of Godot 4.5 or later")
    generator = importlib.import_module("binding_generator")
    trim = importlib.import_module("build_profile").generate_trimmed_api
    hooks_file, hooks_class = options["hooks"] or ("", "")
    arguments = {
        "api": trim(options["api_file"], options["build_profile"] or ""),
        "api_filepath": options["api_file"],
        "interface_filepath": options["interface_file"],
        "use_template_get_node": options["template_get_node"],
        "bits": options["bits"],
        "precision": options["precision"],
        "output_dir": str(output),
        "hooks": runpy.run_path(hooks_file)[hooks_class]() if hooks_file else None,
    }
    accepted = inspect.signature(generator._generate_bindings).parameters
    generator._generate_bindings(**{name: value for name, value in arguments.items() if name in accepted})


def tested_macros(tree: Path) -> list[str]:
    condition = re.compile(rb"#[ \t]*(?:if|elif)(?:.*\\\r?\n)*.*")
    lines = {line for file in tree.rglob("*.*") for line in condition.findall(file.read_bytes())}
    return sorted({name.decode() for line in lines for name in re.findall(rb"\w+", line)})


if __name__ == "__main__":
    tree = Path(sys.argv[2])
    generate(Path(sys.argv[1]), tree, json.loads(sys.argv[3]))
    (tree / "macros.json").write_text(json.dumps(tested_macros(tree)))
