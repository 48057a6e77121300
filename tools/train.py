"""The same as `mmhandobj train`."""

import sys

from mmhandobj.cli import main

if __name__ == '__main__':
    main(['train', *sys.argv[1:]])
