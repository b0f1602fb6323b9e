import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from gamecore import InputError, LimitError
from gamecore._reading import read_lines, read_text
from tests.support import run_python

MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6\n"


@pytest.fixture(params=["whole", "by lines"])
def read(request, tmp_path):
    def read(data, encoding=None):
        (path := tmp_path / "text").write_bytes(data)
        if request.param == "whole":
            return read_text(str(path), 10**7, encoding)
        return "".join(read_lines(str(path), 100, encoding))

    return read


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_reads_the_same(read, encoding):
    assert read("café noir\r\nb\rc\r".encode(encoding)) == "café noir\nb\nc\n"


@pytest.mark.parametrize("moves_before", [0, 20_000])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ('[White "Ştefănescu"]\n[Black "Pârligraş"]\n{Albul câştigă}\n', "cp1250"),
        ('[White "Карпов"]\n[Black "Таль"]\n', "cp1251"),
        ('[White "Sørensen"]\n[Black "Lefèvre"]\n', "cp1252"),
        ('[White "Ștefănescu"]\n[Black "Таль"]\n', "utf-8"),
    ],
    ids=lambda text: text if text.isascii() else "",
)
def test_a_few_names_among_many_moves(read, names, encoding, moves_before):
    text = MOVES * moves_before + names + MOVES * 50
    assert read(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_letters_and_line_endings_that_straddle_two_reads(read, encoding):
    assert read(("ș€\r\n" * 100_000).encode(encoding)) == "ș€\n" * 100_000


def test_a_named_encoding_overrules_the_guess(read):
    assert read("Ibáñez".encode("cp1252"), "latin-1") == "Ibáñez"
    for name in "klingon", "hex", 7:
        with pytest.raises(InputError, match="is not a text encoding"):
            read(b"text", name)


def test_broken_text_is_named_by_line(read):
    with pytest.raises(InputError, match="text:2: broken UTF-16"):
        read("a\nb".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="text:20002: broken UTF-8"):
        read(("é\n" + MOVES * 20_000).encode() + b"caf\xe9\n")
    with pytest.raises(InputError, match="text:3: broken CP1252"):
        read(b"a\nb\n\x81", "cp1252")


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_line_that_is_too_long(tmp_path, end):
    (tmp_path / "text").write_text("a\n" + "b" * 11 + end)
    with pytest.raises(LimitError, match="text:2: a line of over 10"):
        list(read_lines(str(tmp_path / "text"), 10))


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="needs an endless device")
def test_an_endless_stream_stops_at_the_limit():
    with pytest.raises(LimitError):
        read_text("/dev/zero", 100)
    with pytest.raises(LimitError):
        list(read_lines("/dev/zero", 100))


def test_a_line_from_a_pipe_does_not_wait_for_more(monkeypatch):
    reader, writer = os.pipe()
    with ThreadPoolExecutor() as pool, open(reader) as stdin, open(writer, "wb", 0) as pipe:
        monkeypatch.setattr("sys.stdin", stdin)
        pipe.write("Hübner\n".encode())
        assert pool.submit(next, read_lines("-", 100)).result(timeout=60) == "Hübner\n"


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_plain_contest_file_does_not_wait_for_chardet(tmp_path, encoding):
    (tmp_path / "joc11.in").write_text("1\n2\nA.\n.B\n", encoding)
    program = "import sys; from gamecore.cli._joc11_solve import main; print(main(), *sys.modules)"
    status, *modules = run_python("-c", program, cwd=tmp_path).stdout.split()
    assert status == "0" and "chardet" not in modules
