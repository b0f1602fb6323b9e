"""Memory caps, threads, forks, closed pipes and Ctrl-C."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from gamecore.cli import main
from gamecore.joc11 import solve, winner
from tests.joc11.boards import HARD
from tests.support import ROOT, needs_memory_cap, run_capped, run_python

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")
SCRIPT = ROOT / "scripts" / "joc11.py"
OPEN_BOARD = "board = 'A' + '.' * 2999 + '\\n' + ('.' * 3000 + '\\n') * 2998 + '.' * 2999 + 'B'"
SETUP = "from gamecore import cli, joc11"


@needs_memory_cap
@pytest.mark.parametrize("text", ["1 20000 A.B", "1 2000000000 A.B", "1000000 2 A. .B"])
def test_a_declared_size_claims_no_memory(text):
    result = run_capped(30_000_000, SETUP, "exit(cli.main(['joc11', 'solve', '-']))", stdin=text)
    assert result.returncode == 2
    assert result.stderr.startswith("gamecore: <stdin>:1: ") and result.stderr.count("\n") == 1


@needs_memory_cap
def test_ten_times_the_side_fits_in_sixteen_bytes_a_cell():
    result = run_capped(16 * 3000**2, SETUP, f"{OPEN_BOARD}\nprint(joc11.winner(board))")
    assert (result.stdout, result.stderr) == ("B\n", "")


@needs_memory_cap
def test_explain_holds_one_board_and_none_of_its_game(tmp_path):
    path = str(tmp_path / "long.in")
    assert (
        main(["joc11", "generate", "serpentine", "--side", "1000", "--boards", "3", "-o", path])
        == 0
    )
    code = f"exit(cli.main(['joc11', 'explain', '--json', {path!r}]))"
    setup = f"{SETUP}; import gamecore.cli._joc11"
    result = run_capped(2 * 3_000_000 + 18 * 1000**2, setup, code)
    assert (result.stdout.count("\n"), result.stderr) == (3, "")


@posix
def test_generated_boards_are_appended_to_a_log(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    words = ["joc11", "generate", "open", "--side", "2", "--boards", "1", "-o", "/dev/stdout"]
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-m", "gamecore", *words], stdout=stream, check=True)
    assert log.read_text().startswith("earlier\n1\n2\n") and log.read_text().count("\n") == 5


@needs_memory_cap
def test_too_little_memory_is_a_memory_error():
    result = run_capped(6 * 3000**2, SETUP, f"{OPEN_BOARD}\njoc11.solve(board)")
    assert result.stderr.endswith("MemoryError\n")


def test_threads_agree():
    def work(rows):
        return winner(rows), solve(rows).model_game()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, HARD * 10)) == list(map(work, HARD)) * 10


@posix
def test_after_a_fork():
    code = """
import os
from gamecore.joc11 import solve, winner
solution = solve("A.B")
if os.fork() == 0:
    print(winner("A..B"), solution.model_game())
else:
    os.wait()
"""
    assert run_python("-c", code).stdout == "A ['E', 'WW']\n"


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, *arguments], **pipes)


@posix
def test_a_closed_pipe_ends_the_script_quietly():
    with start(SCRIPT, "-") as process:
        process.stdout.close()
        process.stdin.write(b"A.B")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
def test_ctrl_c_ends_a_game_quietly():
    # A shell leaves the signal ignored for what it starts in the background.
    code = """
import signal
from gamecore.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
exit(main(["joc11", "play", "--seed", "1"]))
"""
    with start("-u", "-c", code) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
