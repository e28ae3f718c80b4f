"""Reads the project's SConstruct and reports what it declares. Builds only generated files and helper libraries."""

from __future__ import annotations

import atexit
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import SCons.Node
import SCons.Node.FS
import SCons.Script
from gdextest_describe import Describer, builder_name, source_path
from gdextest_watch import Watcher
from SCons.Errors import UserError
from SCons.Util import flatten

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".def")
PATH_EXPORTS = ("entry", "adapter", "bootstrap", "out_dir", "fixture_dir", "extension_library", "extension_manifest")
LIST_EXPORTS = ("native_extensions", "fixture_assets")

calls: list[tuple[Any, dict[str, Any]]] = []


def record_call(env: Any, exports: dict[str, Any]) -> None:
    """Stands in for gdextest's SConscript."""
    calls.append((env, exports))


def run(settings: dict[str, Any]) -> None:
    fs = SCons.Node.FS.get_default_fs()
    watcher = Watcher()
    SCons.Script.SConscript(fs.File(settings["sconstruct"]))
    watcher.stop()

    built = list(nodes_with_builders(fs))
    bindings = next((node for node in built if builder_name(node) == "GodotCPPBindings"), None)
    describer = Describer(fs.Top, bindings)
    passed_env, passed_exports = calls[-1] if calls else (None, None)
    description = describer.describe([node for node in built if is_shared_library(node)], passed_env)
    description["exports"] = None if passed_exports is None else describe_exports(passed_exports)

    def write_answer(prerequisites: list[Any]) -> None:
        for node in dependencies(prerequisites):
            watcher.add_node(node, describer.is_godot_cpp(node))
        answer = {"description": description, **watcher.report(describer.gen_dir)}
        with open(settings["answer"], "w", encoding="utf-8") as file:
            json.dump(answer, file)

    headers = [node for node in built if node.name.endswith(HEADER_SUFFIXES) and describer.may_be_included(node)]
    passed = [node for node in flatten(list((passed_exports or {}).values())) if isinstance(node, SCons.Node.Node)]
    wanted = [node for node in describer.prerequisites + headers + passed if needs_building(node, describer)]
    if not wanted or not settings["builds_prerequisites"]:
        write_answer([])
        sys.stdout.flush()
        # Tearing down thousands of nodes takes SCons a while, and it would write its database into the project.
        os._exit(0)
    SCons.Script.Default(None)
    SCons.Script.Default(wanted)
    SCons.Script.BUILD_TARGETS[:] = wanted
    atexit.register(write_answer, wanted)


def nodes_with_builders(fs: Any) -> Iterator[Any]:
    pending = list({id(root): root for root in fs.Root.values()}.values())
    while pending:
        for name, node in list(pending.pop().entries.items()):
            if name in (".", ".."):
                continue
            if isinstance(node, SCons.Node.FS.Dir):
                pending.append(node)
            elif node.has_builder():
                yield node


def is_shared_library(node: Any) -> bool:
    is_linked = builder_name(node) in ("SharedLibrary", "LoadableModule")
    return is_linked and node is node.get_executor().get_all_targets()[0]


def needs_building(node: Any, describer: Describer) -> bool:
    return bool(node.has_builder()) and not describer.is_godot_cpp(node)


def dependencies(nodes: list[Any]) -> set[Any]:
    """The nodes and all that they were built from."""
    found: set[Any] = set()
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if node not in found:
            found.add(node)
            for children in (node.sources, node.depends, node.implicit, node.prerequisites):
                pending.extend(children or [])
    return found


def describe_exports(exports: dict[str, Any]) -> dict[str, Any]:
    def path(value: Any) -> str:
        if isinstance(value, SCons.Node.Node):
            return source_path(value)
        text = str(value)
        return text[1:].lstrip("/\\") if text.startswith("#") else text

    described: dict[str, Any] = {}
    for key, value in exports.items():
        if key in ("entry", "adapter") and not value:
            raise UserError(f"gdextest: the export '{key}' is empty; name a source file, or leave the key out")
        if key == "enabled" or value is None or value == "":
            continue
        if key == "suites":
            described[key] = [path(suite) for suite in flatten([value])]
        elif key in PATH_EXPORTS:
            described[key] = path(flatten([value])[0])
        elif key in LIST_EXPORTS:
            described[key] = [str(item) for item in flatten([value])]
        elif key == "generate_fixture":
            described[key] = bool(value)
        else:
            described[key] = int(value) if key == "scan_timeout_ms" else str(value)
    return described
