"""Joins a child of the debugged program to the session. This folder is first on its PYTHONPATH.

Any Python may run it, so it uses no syntax that an old one would refuse.
"""

import os
import sys

_preloaded = frozenset(sys.modules)
_here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [each for each in sys.path if os.path.abspath(each) != _here]

if sys.version_info[:2] >= (3, 9):  # noqa: UP036 - a child may be any Python
    sys.path.insert(0, os.path.dirname(os.path.dirname(_here)))
    try:
        from faultline_pdb.engine import children
    finally:
        del sys.path[0]
    children.join(_preloaded)

# The environment may have a sitecustomize of its own, which this one has hidden.
_ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", _ours)
