"""Turns SCons nodes and environments into the tool's description of a build."""

from __future__ import annotations

import inspect
import os
import sys
from typing import Any

import SCons.Scanner
import SCons.Script
import SCons.Subst
import SCons.Tool
from SCons.Util import flatten

PREPROCESSOR = "$CPPFLAGS $_CPPDEFFLAGS $_CPPINCFLAGS $_CPPEXTINCFLAGS $_FRAMEWORKPATH"
COMPILE = {
    "c": ("$SHCC", f"$SHCFLAGS $SHCCFLAGS {PREPROCESSOR}"),
    "cxx": ("$SHCXX", f"$SHCXXFLAGS $SHCCFLAGS {PREPROCESSOR}"),
}
LIBRARIES = "$__RPATH $_LIBDIRFLAGS $_LIBFLAGS $_FRAMEWORKPATH $_FRAMEWORKS $FRAMEWORKSFLAGS"
SOURCE_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".c++", ".C", ".m", ".mm")
COMPILER_VARIABLES = ("PATH", "INCLUDE", "LIB", "LIBPATH", "SDKROOT")


def builder_name(node: Any) -> str:
    return str(node.builder.get_name(node.env)) if node.has_builder() and node.env is not None else ""


def source_path(node: Any) -> str:
    """Where a file really is, also when it is named through a variant directory."""
    return str((node if node.has_builder() else node.srcnode()).abspath)


def command_line(env: Any, text: str, target: Any, source: Any) -> str:
    """`text` as SCons would hand it to the shell."""
    lines = env.subst_list(text, SCons.Subst.SUBST_CMD, target=[target], source=[source])
    return " ".join(SCons.Subst.escape_list(lines[0], env.get("ESCAPE", lambda word: word)))


def default_products() -> set[str]:
    """The files and folders that a plain `scons` makes or copies."""
    named = SCons.Script.DEFAULT_TARGETS
    nodes = [*named, *(source for node in named for source in node.sources)]
    return {node.abspath for node in nodes if hasattr(node, "abspath") and node.has_explicit_builder()}


class Describer:
    def __init__(self, top: Any, bindings: Any) -> None:
        self.top = top
        self.bindings = bindings
        self.gen_dir = os.path.join(bindings.env["godot_cpp_gen_dir"], "gen") if bindings else None
        self.recipes: list[dict[str, str]] = []
        self.recipe_indices: dict[tuple[int, Any, str], int] = {}
        # Generated sources and libraries, which SCons must build.
        self.prerequisites: list[Any] = []
        self.header_dirs: set[Any] = set()

    def is_godot_cpp(self, node: Any) -> bool:
        path = str(getattr(node, "abspath", ""))
        is_generated = self.gen_dir is not None and path.startswith(self.gen_dir + os.sep)
        return is_generated or os.path.basename(path).startswith("libgodot-cpp.")

    def may_be_included(self, header: Any) -> bool:
        """False for a header that the project only installs."""
        if builder_name(header).startswith("Install") and not header.is_under(self.top):
            return False
        return any(header.is_under(dir) for dir in self.header_dirs)

    def describe(self, libraries: list[Any], passed_env: Any) -> dict[str, Any]:
        defaults = set(SCons.Script.DEFAULT_TARGETS)
        defaults.update(source for node in list(defaults) for source in node.sources)
        libraries = sorted(libraries, key=lambda node: (node not in defaults, node.abspath))
        targets = [self.library(node) for node in libraries]
        test_env = passed_env
        if test_env is None and not targets and self.bindings:
            test_env = self.bindings.env
        env = test_env if test_env is not None else libraries[0].env if libraries else None
        variables = env["ENV"] if env is not None else {}
        return {
            "targets": targets,
            "products": sorted(default_products()),
            "test_environment": None if test_env is None else self.target(test_env, self.top.File("gdextest.tmp")),
            "recipes": self.recipes,
            "godot_cpp": self.godot_cpp() if self.bindings else None,
            "environment": {
                name: os.pathsep.join(map(str, flatten([variables[name]])))
                for name in COMPILER_VARIABLES
                if name in variables
            },
            "suffix": "" if env is None else suffix(env),
            "is_plain": False,
        }

    def library(self, node: Any) -> dict[str, Any]:
        target = self.target(node.env, node)
        self.prerequisites.extend(node.depends or [])
        for child in node.sources:
            source = child.sources[0] if child.has_builder() and len(child.sources) == 1 else None
            if source is None or builder_name(child).endswith("Library") or not str(source).endswith(SOURCE_SUFFIXES):
                self.prerequisites.append(child)
                target["libraries"] = f"{command_line(node.env, '$SOURCE', node, child)} {target['libraries']}"
            # The class reference is for the editor's help, and generating it would write into the project.
            elif builder_name(source) != "GodotCPPDocData":
                self.prerequisites.extend([source, *(child.depends or []), *(child.prerequisites or [])])
                self.header_dirs.update([source.dir, source.srcnode().dir])
                language = "c" if str(source).endswith((".c", ".m")) else "cxx"
                target["sources"].append((source_path(source), self.recipe(child.env, child, language)))
        return target

    def target(self, env: Any, node: Any) -> dict[str, Any]:
        scanner = SCons.Tool.ProgramScanner
        self.prerequisites.extend(scanner(node, env, scanner.path(env, node.cwd or self.top, [node], [node])))
        return {
            "output": node.abspath,
            "sources": [],
            "c_recipe": self.recipe(env, node, "c"),
            "cxx_recipe": self.recipe(env, node, "cxx"),
            "link_flags": command_line(env, "$SHLINKFLAGS", node, node),
            "libraries": command_line(env, LIBRARIES, node, node),
        }

    def recipe(self, env: Any, node: Any, language: str) -> int:
        key = (id(env), node.cwd, language)
        if key not in self.recipe_indices:
            dirs = SCons.Scanner.FindPathDirs("CPPPATH")(env, node.cwd or self.top, [node], [node])
            # SCons copies headers into a variant directory only as it compiles, so the copies may be old.
            dirs = [found for dir in dirs for found in dict.fromkeys([dir.srcnode() if dir.duplicate else dir, dir])]
            self.header_dirs.update(dirs)
            resolved = env.Override({"CPPPATH": dirs})
            compiler, flags = (command_line(resolved, text, node, node) for text in COMPILE[language])
            recipe = {"compiler": compiler, "flags": flags}
            if recipe not in self.recipes:
                self.recipes.append(recipe)
            self.recipe_indices[key] = self.recipes.index(recipe)
        return self.recipe_indices[key]

    def godot_cpp(self) -> dict[str, Any]:
        env = self.bindings.env
        api_file, interface_file, generator = (source_path(node) for node in self.bindings.sources[:3])
        profile = env.get("build_profile")
        hooks = env.get("binding_hooks")
        return {
            "dir": os.path.dirname(generator),
            "gen_parent": env["godot_cpp_gen_dir"],
            "python": sys.executable,
            "generator": {
                "api_file": api_file,
                "interface_file": interface_file,
                "build_profile": os.path.join(self.top.abspath, str(profile)) if profile else None,
                "hooks": (os.path.abspath(inspect.getfile(type(hooks))), type(hooks).__name__) if hooks else None,
                "template_get_node": bool(env["generate_template_get_node"]),
                "bits": "32" if "32" in env["arch"] else "64",
                "precision": env["precision"],
            },
        }


def suffix(env: Any) -> str:
    def setting(name: str) -> Any:
        return env.get(name) or SCons.Script.ARGUMENTS.get(name)

    if env.get("suffix"):
        return str(env["suffix"])
    if setting("platform") and setting("target"):
        return f".{setting('platform')}.{setting('target')}.{setting('arch') or 'x86_64'}"
    return ""
