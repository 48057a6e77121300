"""The same as `mmhandobj test`."""

import sys

from mmhandobj.cli import main

if __name__ == '__main__':
    main(['test', *sys.argv[1:]])
