#!/usr/bin/env python3
"""Clang, with the habits of a German MSVC that matter to gdextest."""

import codecs
import json
import subprocess
import sys

words = sys.argv[1:]
report = words.pop(words.index("/sourceDependencies") + 1) if "/sourceDependencies" in words else None
for word in words:
    if word.startswith("@"):
        with open(word[1:], "rb") as file:
            if not file.read().startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE)):
                sys.exit("Die Antwortdatei wird als Windows-1252 gelesen.")

options = [word for word in words if word not in ("/sourceDependencies", "/showIncludes")]
compiler = ["clang", "--driver-mode=cl", "-Qunused-arguments", "-fuse-ld=lld", "/showIncludes"]
run = subprocess.run([*compiler, *options], stdout=subprocess.PIPE, encoding="utf-8", check=False)
headers = [line.split("file:")[1].strip() for line in run.stdout.splitlines() if line.startswith("Note:")]
if "/showIncludes" in words:
    print(*(f"Hinweis: Einlesen der Datei: {header}" for header in headers), sep="\n")
if report:
    with open(report, "w", encoding="utf-8") as file:
        json.dump({"Version": "1.2", "Data": {"Source": words[-1], "Includes": headers}}, file)
sys.exit(run.returncode)
