"""Whatever the program does and however the judge ends, nothing is left behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gamecore import InputError, LimitError
from gamecore._running import program
from gamecore.sah import Verdict, judge
from tests.sah.cases import CORNER, EXAMPLE, PATIENT
from tests.support import needs_memory_cap, run_capped

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses sh and POSIX signals")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can adopt orphans")

# The protocol is plain enough for a shell.
MATE = """
    exec 3<"$GAMECORE_SAH_REPLIES" 4>"$GAMECORE_SAH_CALLS"
    echo init >&4; read reply <&3; echo whitemove DC8 >&4; read reply <&3
"""


def shell_game(script, time_limit=PATIENT):
    return judge(["sh", "-c", script], CORNER, time_limit=time_limit)[0]


def alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def wait_until(condition):
    deadline = time.monotonic() + PATIENT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        (MATE, Verdict.WIN),
        ("exit 0", Verdict.EARLY_EXIT),
        ("kill -KILL $$", Verdict.CRASH),
        ("exec yes", Verdict.OUTPUT_FLOOD),
        ('exec head -c 9999 /dev/zero >"$GAMECORE_SAH_CALLS"', Verdict.BAD_PROTOCOL),
    ],
)
def test_children_are_killed(ending, verdict, tmp_path):
    result = shell_game(f"trap '' TERM; sleep 999 & echo $! >{tmp_path}/pid; {ending}")
    assert result.verdict is verdict
    wait_until(lambda: not alive(int((tmp_path / "pid").read_text())))


@on_linux
def test_daemons_are_killed():
    code = """if True:
        import os, time
        done, ready = os.pipe()
        for generation in range(3):
            if os.fork():
                break
            os.setsid()
            print(os.getpid(), flush=True)
        os.close(ready)
        os.read(done, 1)
        if generation:
            os.closerange(0, 9)
            time.sleep(999)
    """
    (result,) = judge([sys.executable, "-c", code], time_limit=PATIENT)
    pids = [int(word) for word in result.output.split()]
    assert result.verdict is Verdict.EARLY_EXIT
    assert len(pids) == 3 and not any(map(alive, pids))


@pytest.mark.parametrize("script", ["sleep 999", "kill -STOP $$", "exec >&- 2>&-; sleep 999"])
def test_waiting_uses_up_the_time(script):
    assert shell_game(script, 0.1).verdict is Verdict.TIME_LIMIT


def test_a_win_stands_if_the_program_will_not_end():
    assert shell_game(f"{MATE}\nexec yes").won


def test_crashes_are_named():
    assert "SIGKILL" in shell_game("kill -KILL $$").reason
    result = shell_game("echo oops >&2; exit 7")
    assert (result.reason, result.output) == ("the program ended with status 7", "oops\n")


@on_linux
def test_no_core_is_written_even_to_a_pipe():
    import resource

    code = "import resource; print(*resource.getrlimit(resource.RLIMIT_CORE))"
    (result,) = judge([sys.executable, "-c", code], time_limit=PATIENT)
    assert result.output == ("1 1\n" if resource.getrlimit(resource.RLIMIT_CORE)[1] else "0 0\n")


def test_a_process_that_cannot_start(monkeypatch):
    def refuse(*_, **__):
        raise BlockingIOError(11, "Resource temporarily unavailable")

    monkeypatch.setattr(subprocess, "Popen", refuse)
    with pytest.raises(InputError, match="true: cannot run: Resource temporarily unavailable"):
        judge("true")


def test_a_thread_that_cannot_start(monkeypatch, tmp_path):
    keeper = tmp_path / "keeper.py"
    keeper.write_text(f"""if True:
        import runpy, threading
        def refuse(_):
            raise RuntimeError("can't start new thread")
        threading.Thread.start = refuse
        runpy.run_path({program._KEEPER!r}, run_name="__main__")
    """)
    monkeypatch.setattr(program, "_KEEPER", keeper)
    with pytest.raises(InputError, match="sh: cannot run: the system allows no more threads"):
        shell_game("sleep 999")


def test_standard_input_is_empty():
    assert shell_game(f"cat; {MATE}").won


def test_one_game_leaves_nothing_for_the_next(tmp_path):
    mess = 'echo mess; printf "init\\nwhitemove D" >"$GAMECORE_SAH_CALLS"; exit'
    script = f"if mkdir {tmp_path}/once 2>/dev/null; then {mess}; fi; {MATE}"
    first, second = judge(["sh", "-c", script], [CORNER] * 2, time_limit=PATIENT)
    assert (first.verdict, first.output) == (Verdict.EARLY_EXIT, "mess\n")
    assert (second.verdict, second.output) == (Verdict.WIN, "")


def test_the_keeper_dies():
    with pytest.raises(InputError, match="watches over it has died"):
        shell_game(f"{MATE.replace('DC8', 'DC2')}\nkill -KILL $PPID; sleep 999")


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_judge_is_stopped(number, tmp_path):
    note, scratch = tmp_path / "pid", tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "gamecore", "sah", "judge", "--position", EXAMPLE]
    words = ["sh", "-c", f"echo $$ >{note}.new; mv {note}.new {note}; exec sleep 999"]
    with subprocess.Popen(
        [*command, "--time-limit", "999", "--", *words],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
        # A test run that was started in the background ignores SIGINT, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(note.exists)
        process.send_signal(getattr(signal, number))
        assert process.communicate(timeout=PATIENT)[1] == b""
    assert process.returncode == 130 or number != "SIGINT"
    wait_until(lambda: not alive(int(note.read_text())) and not list(scratch.iterdir()))


def test_threads():
    with ThreadPoolExecutor(3) as pool:
        assert all(result.won for result in pool.map(shell_game, [MATE] * 3))


@needs_memory_cap
def test_after_a_fork_and_under_caps_on_memory_and_files():
    code = f"""if True:
        import os, resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
        assert Referee().run(player).won
        if os.fork():
            os._exit(os.waitstatus_to_exitcode(os.wait()[1]))
        results = judge(["sh", "-c", {MATE!r}], ["{CORNER}"] * 50, time_limit={PATIENT})
        print(sum(result.won for result in results), judge("yes", time_limit={PATIENT})[0].verdict)
    """
    done = run_capped(400 << 20, "from gamecore.sah import Referee, judge, player", code)
    assert (done.stdout, done.stderr) == ("50 output flood\n", "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ([], "no program"),
        (["./no such program"], "cannot run: No such file"),
        ([os.curdir], "cannot run"),
        (["sh", "a\0b"], "zero byte"),
    ],
)
def test_commands_that_cannot_run(command, cause):
    with pytest.raises(InputError, match=cause):
        judge(command)


def test_input_is_checked_before_any_game(tmp_path):
    command = ["touch", tmp_path / "ran"]
    with pytest.raises(InputError, match="adjacent"):
        judge(command, [EXAMPLE, "RA1DE3RB2"])
    with pytest.raises(LimitError):
        judge(command, time_limit=float("inf"))
    with pytest.raises(InputError, match="needs a time limit"):
        judge(command, time_limit=None)
    assert not list(tmp_path.iterdir())
