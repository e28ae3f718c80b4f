"""What the tool feeds to `scons -f -` in place of the project's SConstruct."""

import importlib
import json
import os
import sys

settings = json.loads(os.environ.pop("GDEXTEST_PROBE"))
sys.path.append(settings["scripts"])
importlib.import_module("gdextest_probe").run(settings)
