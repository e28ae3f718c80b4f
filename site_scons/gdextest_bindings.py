"""Runs godot-cpp's binding generator, without SCons: `gdextest_bindings.py TASK GODOT_CPP OUTPUT OPTIONS`.

The task `bindings` generates every class. The task `profile` lists the headers that the build profile leaves out.
"""

from __future__ import annotations

import importlib
import inspect
import json
import re
import runpy
import sys
from pathlib import Path
from typing import Any


def generate(output: Path, options: dict[str, Any]) -> None:
    generator = importlib.import_module("binding_generator")
    trim = importlib.import_module("build_profile").generate_trimmed_api
    hooks_file, hooks_class = options["hooks"] or ("", "")
    arguments = {
        "api": trim(options["api_file"], ""),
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
    (output / "macros.json").write_text(json.dumps(tested_macros(output)))


def list_left_out(output: Path, options: dict[str, Any]) -> None:
    header_name = importlib.import_module("binding_generator").camel_to_snake
    trim = importlib.import_module("build_profile").generate_trimmed_api
    whole, kept = (
        {header_name(found["name"]) for found in trim(options["api_file"], profile)["classes"]}
        for profile in ("", options["build_profile"])
    )
    (output / "left_out.json").write_text(json.dumps(sorted(whole - kept)))


def tested_macros(tree: Path) -> list[str]:
    condition = re.compile(rb"#[ \t]*(?:if|elif)(?:.*\\\r?\n)*.*")
    lines = {line for file in tree.rglob("*.*") for line in condition.findall(file.read_bytes())}
    return sorted({name.decode() for line in lines for name in re.findall(rb"\w+", line)})


if __name__ == "__main__":
    task, godot_cpp, output_dir, options_json = sys.argv[1:]
    sys.path[:0] = [godot_cpp, str(Path(godot_cpp, "tools"))]
    {"bindings": generate, "profile": list_left_out}[task](Path(output_dir), json.loads(options_json))
