"""Declares the steps of a plan to SCons. The tool appends the plan as `PLAN`, and the SConscript runs the result."""

from __future__ import annotations

import json
import os
import subprocess
from typing import Any

import SCons.Script
import SCons.Tool


def declare(plan: dict[str, Any], tool: list[str]) -> Any:
    env = SCons.Script.Environment(tools=[])
    for_tool = {"GDEXTEST_SCONS_LIBRARY": json.dumps(plan["library"])}

    def action(words: list[str], message: str, variables: dict[str, str]) -> Any:
        def run(target: Any, source: Any, env: Any) -> int:
            # No shell and no substitution, so every word arrives as it is.
            return subprocess.call(words, cwd=plan["root"], env={**os.environ, **variables})

        return SCons.Script.Action(run, strfunction=lambda target, source, env: message)

    def file(path: str) -> Any:
        return env.fs.File(path)

    def declare_step(step: dict[str, Any], **options: Any) -> Any:
        sources = [file(path) for path in step["sources"]]
        nodes = env.Command(
            file(step["output"]), sources, action(step["command"], step["message"], plan["environment"]), **options
        )
        env.Depends(nodes, env.Value(json.dumps(step["command"])))
        return nodes

    for step in plan["objects"]:
        include_dirs = [env.fs.Dir(path) for path in step["include_dirs"]]
        declare_step(step, source_scanner=SCons.Tool.CScanner, CPPPATH=include_dirs)
    library = declare_step(plan["link"])
    candidates = [env.fs.Entry(path) for path in plan["libraries"]]
    env.Depends(library, [node for node in candidates if node.has_builder() or os.path.isfile(node.abspath)])
    print(f"gdextest: test library -> {plan['link']['output']}")

    if plan["fixture"]:
        if not SCons.Script.DEFAULT_TARGETS:
            env.Default("#")
        # The project's extension must be in place before the fixture copies it.
        before = [library, *SCons.Script.DEFAULT_TARGETS]
        fixture = env.Alias(
            "gdextest-fixture", before, action([*tool, "scons", "fixture"], "Writing the fixture", for_tool)
        )
        env.Default(env.AlwaysBuild(fixture))
    env.AlwaysBuild(env.Alias("gdextest", library, action([*tool, "test"], "Running the tests", for_tool)))
    return library
