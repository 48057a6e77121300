"""Running a command in a process that is killed, or that cannot write."""

import itertools
import multiprocessing
import os
import resource
import signal
import sys

from mmhandobj.cli import main

_PROCESSES = multiprocessing.get_context('forkserver')
_PROCESSES.set_forkserver_preload(['mmhandobj.apis'])


def _die_at(change, folder, arguments):
    changes = itertools.count(1)

    def watch(event, details):
        writes = event == 'open' and details[2] & (os.O_WRONLY | os.O_RDWR)
        alters = writes or event in ('os.rename', 'os.remove')
        if alters and folder in str(details[0]) and next(changes) == change:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    main(arguments)


def _within(size, errors, arguments, log):
    os.dup2(errors.fileno(), sys.__stderr__.fileno())
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), sys.__stdout__.fileno())
    sys.stdout = open(sys.__stdout__.fileno(), 'w', closefd=False)  # noqa: SIM115 (buffered)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    main(arguments)


def killed_at(change, folder, *arguments):
    """Whether the command got as far as its `change`th write, rename or removal in `folder`."""
    process = _PROCESSES.Process(target=_die_at, args=(change, str(folder), [*map(str, arguments)]))
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def error_without_room(size, *arguments, log=os.devnull):
    """What the command says when the system lets no file grow past `size` bytes.

    Its standard output is appended to `log`.
    """
    reader, writer = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=_within, args=(size, writer, [*map(str, arguments)], log))
    process.start()
    writer.close()
    with open(reader.fileno(), closefd=False) as errors:
        said = errors.read()
    process.join()
    assert process.exitcode == 1
    assert 'Traceback' not in said and 'Exception ignored' not in said
    return said.splitlines()[-1]
