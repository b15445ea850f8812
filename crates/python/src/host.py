"""Stays running on a host, and forks for each module call.

A call is a line of JSON and then the files that it lists. The answer is a line of JSON.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import json
import os
import runpy
import shutil
import signal
import site
import sys
import tempfile
import threading
import time
import traceback
from typing import IO, Any

# A running Python would not heed these.
READ_AT_START = ("PYTHON", "LD_", "DYLD_", "LC_", "LANG", "OPENSSL_")
RUN_MODULE = (
    "import runpy, sys; name, sys.path[0] = sys.argv.pop(), sys.argv.pop(); "
    "runpy.run_module(name, dict(_module_fqn=name, _modlib_path=sys.path[0]), '__main__', True)"
)


def main() -> None:
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    for ending in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(ending, lambda *_: sys.exit())

    def answer(message: object) -> None:
        print(json.dumps(message), file=answers, flush=True)

    try:
        store, session = make_folders()
    except OSError as error:
        return answer({"error": str(error)})
    try:
        answer({"kept": os.listdir(store)})
        for line in calls:
            call = json.loads(line)
            core, files = (
                {name: calls.read(size) for name, size in call[part]} for part in ("core", "files")
            )
            try:
                unpack(session, files)
                if call["module"] and "ansible" not in sys.modules:
                    warm_up(call, core, store, session)
                outcome = perform(call, session, (calls, answers))
            except OSError as error:
                outcome = {"error": str(error)}
            answer(outcome)
    finally:
        shutil.rmtree(session, ignore_errors=True)


def make_folders() -> tuple[str, str]:
    """Where ansible-core's code is kept, and a folder for this session. Both are private."""
    store = os.path.expanduser("~/.understudy")
    with contextlib.suppress(OSError):
        if os.stat(os.path.dirname(store)).st_uid == os.geteuid():
            os.makedirs(store, 0o700, exist_ok=True)
            found = os.lstat(store)
            if found.st_uid == os.geteuid() and not found.st_mode & 0o077:
                return store, tempfile.mkdtemp(prefix="python-", dir=store)
    session = tempfile.mkdtemp(prefix="understudy-")
    return session, session


def unpack(top: str, files: dict[str, bytes]) -> None:
    """Writes the files, and makes a package of each folder on the way."""
    for name, content in files.items():
        os.makedirs(os.path.dirname(os.path.join(top, name)), exist_ok=True)
        write(os.path.join(top, name), content)
        folder = os.path.dirname(name)
        while folder:
            open(os.path.join(top, folder, "__init__.py"), "ab").close()
            folder = os.path.dirname(folder)


def write(path: str, content: bytes) -> str:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o700), "wb") as file:
        file.write(content)
    return path


def warm_up(call: dict[str, Any], core: dict[str, bytes], store: str, session: str) -> None:
    """Puts ansible-core's code behind the session's own, and loads what every module uses."""
    kept = os.path.join(store, call["core_name"])
    if core:
        draft = tempfile.mkdtemp(dir=session)
        unpack(draft, core)
        # Another session may have got there first.
        with contextlib.suppress(OSError):
            os.rename(draft, kept)
    packages = {
        "ansible/__init__.py": f"__version__ = {call['version']!r}",
        "ansible/module_utils/__init__.py": f"__path__.append({kept!r})",
    }
    unpack(session, {name: code.encode() for name, code in packages.items()})
    sys.path.insert(0, session)
    # If it fails, it does so again in the module, which reports it.
    with contextlib.suppress(Exception, SystemExit):
        importlib.import_module("ansible.module_utils.basic")
    sys.stdout.flush()
    gc.freeze()


def perform(call: dict[str, Any], session: str, channel: tuple[IO[Any], ...]) -> dict[str, Any]:
    with contextlib.ExitStack() as stack:
        scratch = tempfile.mkdtemp(dir=session)
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        streams = [stack.enter_context(tempfile.TemporaryFile(dir=scratch)) for _ in range(3)]
        child = os.fork()
        if not child:
            status = 1
            try:
                for end in channel:
                    os.close(end.fileno())
                for number, stream in enumerate(streams):
                    os.dup2(stream.fileno(), number)
                status = be_module(call, session, scratch)
            finally:
                os._exit(status)
        outcome = wait(child, call["timeout"])
        for name, stream in zip(("stdout", "stderr"), streams[1:]):
            stream.seek(0)
            outcome[name] = stream.read().decode(errors="replace")
        return outcome


def wait(child: int, timeout: float | None) -> dict[str, Any]:
    outcome: dict[str, Any] = {}

    def stop(*_: object) -> None:
        outcome["timed_out"] = True
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, min(timeout or 0, 1e8))
    _, status = os.waitpid(child, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    outcome["rc"] = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
    return outcome


def be_module(call: dict[str, Any], session: str, scratch: str) -> int:
    """In the child: runs the module and ends as Python would, giving the exit status."""
    status = 0
    try:
        os.setsid()
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        os.environ.update(call["environment"])
        (run_python if call["module"] else run_program)(call, session, scratch)
    except SystemExit as ending:
        status = ending.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except Exception as error:
        traceback.print_exc()
        cause = str(error) or type(error).__name__
        print(json.dumps({"failed": True, "msg": f"Task failed: Module failed: {cause}"}))
        status = 1
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status


def run_python(call: dict[str, Any], session: str, scratch: str) -> None:
    name = call["module"]
    arguments = {**json.loads(call["arguments"]), "_ansible_tmpdir": scratch}
    with open(0, "wb", closefd=False) as stdin:
        stdin.write(json.dumps({"ANSIBLE_MODULE_ARGS": arguments}).encode())
        stdin.seek(0)
    if any(variable.startswith(READ_AT_START) for variable, _ in call["environment"]):
        os.execv(sys.executable, [sys.executable, "-c", RUN_MODULE, session, name])
    # An earlier task may have installed a library or set the time zone.
    site.main()
    importlib.invalidate_caches()
    time.tzset()
    tempfile.tempdir = None
    runpy.run_module(name, {"_module_fqn": name, "_modlib_path": session}, "__main__", True)


def run_program(call: dict[str, Any], session: str, scratch: str) -> None:
    program, arguments = os.path.join(session, call["program"]), call["arguments"].encode()
    if call["mark"]:
        with open(program, "rb") as file:
            script = file.read().replace(call["mark"].encode(), arguments)
        argv = [write(os.path.join(scratch, "module"), script)]
    else:
        argv = [program, write(os.path.join(scratch, "args"), arguments)]
    if call["interpreter"] is not None:
        argv = (call["interpreter"] or [sys.executable]) + argv
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(argv[0], argv)


main()
