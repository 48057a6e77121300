"""Running a study's jobs, each in a process of its own."""

import os
import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from ..io.text import read_json, write_json
from ..structures.format_version import FORMAT_VERSION
from ..utils.errors import InputError
from .plan import Job, Study


def _start(job: Job, pool: ThreadPoolExecutor, threads: int, device: str | None) -> Future:
    folder = Path(job.cfg.work_dir)
    folder.mkdir(parents=True, exist_ok=True)
    job.cfg.dump(folder / 'job.py')
    command = [sys.executable, '-m', f'{__package__}.worker', str(folder / 'job.py')]
    command += ['train' if job.trains else 'test', *([device] if device else [])]

    def result() -> dict | None:
        if not (folder / 'result.json').is_file():
            with (folder / 'output.log').open('a') as log:
                env = {'OMP_NUM_THREADS': str(threads), **os.environ}
                if subprocess.run(command, stdout=log, stderr=log, env=env).returncode:
                    return None
        return read_json(folder / 'result.json')

    return pool.submit(result)


def _pending(study: Study, finished: dict[str, dict]) -> dict[str, Job]:
    """The jobs without a result, and those whose checkpoint they need and lack."""
    pending: dict[str, Job] = {}
    for job in reversed(study.jobs):
        if job.key not in finished or job.key in pending:
            pending[job.key] = job
            pending |= {each.key: each for each in job.parents if not each.checkpoint.is_file()}
    return {job.key: job for job in study.jobs if job.key in pending}


def run_study(
    study: Study, results_file: Path, parallel: int = 1, device: str | None = None
) -> list[dict]:
    """Runs what `results_file` lacks, rewriting it after each job, and returns its runs."""
    stored = read_json(results_file)['runs'] if results_file.is_file() else []
    finished = {run['key']: run for run in stored}
    pending, failed = _pending(study, finished), []
    threads = max(1, (os.cpu_count() or 1) // parallel)
    results_file.parent.mkdir(parents=True, exist_ok=True)

    def runs() -> list[dict]:
        return [
            dict(finished[job.key], group=job.group, row=job.row, seed=job.seed, **job.notes)
            for job in study.jobs
            if job.key in finished
        ]

    running: dict[Future, Job] = {}
    with ThreadPoolExecutor(parallel) as pool:
        while pending or running:
            unfinished = {*pending, *(job.key for job in running.values())}
            ready = [j for j in pending.values() if all(p.key not in unfinished for p in j.parents)]
            for job in ready[: parallel - len(running)]:
                running[_start(pending.pop(job.key), pool, threads, device)] = job
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, result = running.pop(future), future.result()
                print(f'{job.group} {job.row}, seed {job.seed}: {"done" if result else "FAILED"}')
                if result is None:
                    failed.append(job)
                    continue
                finished[job.key] = dict(key=job.key, **result)
                write_json(results_file, dict(format_version=FORMAT_VERSION, runs=runs()))
    if failed:
        raise InputError(f'{len(failed)} runs failed; see {failed[0].cfg.work_dir}/output.log')
    return runs()
