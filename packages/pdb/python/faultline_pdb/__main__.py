"""The server runs this file by its path, to debug, to `check` breakpoints or to `attach`."""

import os
import sys


def main() -> None:
    preloaded = frozenset(sys.modules)
    package = os.path.dirname(os.path.abspath(__file__))
    # The program must not see our folders on its path, nor we its folder while we import.
    if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(package):
        del sys.path[0]
    sys.path.insert(0, os.path.dirname(package))
    from faultline_pdb.engine import start

    del sys.path[0]
    if sys.argv[1:] == ["check"]:
        start.check()
    elif sys.argv[1:2] == ["attach"]:
        start.inject(int(sys.argv[2]), sys.argv[3])
    else:
        start.debug(preloaded)


if __name__ == "__main__":
    if sys.version_info[:2] < (3, 9):  # noqa: UP036 - the user chooses the interpreter
        sys.exit("The debugger needs Python 3.9 or newer, and this is " + sys.version.split()[0])
    main()
