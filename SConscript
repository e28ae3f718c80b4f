"""Adds gdextest's test library to an SConstruct. The tool decides what to build; this only asks it."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from typing import Any

import SCons.Script
import SCons.Script.Main
from SCons.Errors import UserError
from SCons.Script import ARGLIST, ARGUMENTS, COMMAND_LINE_TARGETS, Dir, File, Import, Return


def imported(name: str) -> Any:
    try:
        Import(name)
    except UserError:
        return None
    return globals()[name]


def is_enabled(env: Any, exports: dict[str, Any]) -> bool:
    asked = env.get("tests", ARGUMENTS.get("tests")) if env is not None else ARGUMENTS.get("tests")
    return "gdextest" in COMMAND_LINE_TARGETS or str(exports.get("enabled", asked)).lower() in (
        "1",
        "true",
        "yes",
        "on",
    )


def find_tool() -> list[str]:
    here = File("SConscript").srcnode().dir.abspath
    launcher = os.path.join(here, "gdextest.cmd" if os.name == "nt" else "gdextest")
    tool = os.environ.get("GDEXTEST_BIN") or (launcher if os.path.isfile(launcher) else shutil.which("gdextest"))
    if not tool:
        raise UserError("gdextest: the tool is not on PATH; install it, or name it in GDEXTEST_BIN")
    return [tool, "--project-root", Dir("#").abspath]


def own_arguments() -> list[str]:
    """What the SConstruct needs to declare the same targets again."""
    group = getattr(SCons.Script.Main.OptionsParser, "local_option_group", None)
    added = {name for option in getattr(group, "option_list", []) for name in option._long_opts}
    options = [word for word in sys.argv[1:] if word.split("=")[0] in added]
    return [f"{name}={value}" for name, value in ARGLIST] + options


def declare(env: Any, exports: dict[str, Any]) -> Any:
    if "gdextest_probe" in sys.modules:
        return sys.modules["gdextest_probe"].record_call(env, exports)
    if not is_enabled(env, exports):
        print("gdextest: disabled (pass tests=true or gdextest['enabled'])")
        return None
    tool = find_tool()
    answer = subprocess.run([*tool, "scons", "fragment", "--", *own_arguments()], stdout=subprocess.PIPE, check=False)
    if answer.returncode != 0:
        SCons.Script.Exit(answer.returncode)
    fragment: dict[str, Any] = {}
    exec(compile(answer.stdout, "<gdextest fragment>", "exec"), fragment)
    return fragment["declare"](fragment["PLAN"], tool)


library = declare(imported("env"), imported("gdextest") or {})
Return("library")
