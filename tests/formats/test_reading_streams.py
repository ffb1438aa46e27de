import bz2
import codecs
import gzip
import io
import lzma
import subprocess
import sys
import tracemalloc
import zipfile
import zlib

import pytest
from reading_forms import PUZZLES, A, B, C, outcome

from cluehunt.formats import compression
from cluehunt.formats.compression import import_zstd
from cluehunt.formats.streams import LONGEST_LINE, texts
from helpers import SEEDS, lines, start

TEXT = lines(*PUZZLES).encode()
zstd = import_zstd()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return file.getvalue()


FRAMES = {
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "xz": lambda data: lzma.compress(data, preset=0),
    "bzip2": lambda data: bz2.compress(data, 1),
    "zstd": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
}
PACKERS = FRAMES | {"zip": lambda data: zipped({"list.txt": data})}


@pytest.mark.parametrize("kind", PACKERS)
def test_packed_files_are_known_by_content(run, tmp_path, kind):
    path = tmp_path / "list.txt"
    path.write_bytes(PACKERS[kind](TEXT.decode().encode("utf-16")))
    assert run("convert", path).raw == TEXT
    assert outcome(path.read_bytes(), piece=3).puzzles == PUZZLES
    assert outcome(PACKERS[kind](b"")) == outcome(b"")


@pytest.mark.parametrize("kind", FRAMES)
def test_every_frame_is_read(kind):
    pack = FRAMES[kind]
    data = pack(TEXT[:100]) + pack(b"") + bytes(4) + pack(TEXT[100:]) + bytes(512)
    assert outcome(data).puzzles == outcome(data, piece=1).puzzles == PUZZLES
    assert f"{kind} data is damaged" in outcome(data + TEXT).error


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_from_a_pipe_is_answered_before_the_next_comes(kind):
    with start("convert", stdin=subprocess.PIPE) as process:
        for puzzle in A, B:
            process.stdin.buffer.write(FRAMES[kind](lines(puzzle).encode()))
            process.stdin.flush()
            assert process.stdout.readline() == lines(puzzle)


def with_large_window(kind):
    """A sound file that declares a window of 1 GB, as `zstd --long=30` writes to a pipe."""
    if kind == "zstd":
        packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
        return packer.compress(TEXT) + packer.flush()
    xz = bytearray(FRAMES["xz"](TEXT))
    xz[16] = 36  # The dictionary's size. The checksum of the block's header follows.
    xz[20:24] = zlib.crc32(xz[12:20]).to_bytes(4, "little")
    return bytes(xz)


@pytest.mark.parametrize("kind", ["zstd", "xz"])
@pytest.mark.parametrize("command", ["convert", "union", "stats"])
def test_a_large_window_is_read_within_the_memory_or_named(run, kind, command):
    roomy, cramped = (
        run(command, "--memory", size, stdin=with_large_window(kind)) for size in ("4G", "1G")
    )
    assert roomy == run(command, stdin=TEXT)
    assert cramped.status == 2
    assert "a window of over 256 MB, which is too much memory; raise --memory" in cramped.err


def test_a_plain_file_loads_no_library_for_packed_ones(tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes(TEXT)
    script = f"import cluehunt, sys; cluehunt.read({str(path)!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cluehunt.formats.compression" in loaded
    assert not {"gzip", zstd.__name__, "cluehunt.formats.archives"} & {*loaded}


def test_skippable_zstd_frames():
    skippable = b"\x50\x2a\x4d\x18\4\0\0\0size"
    result = outcome((skippable + FRAMES["zstd"](TEXT)) * 2)
    assert (result.error, result.puzzles) == ("", PUZZLES * 2)


@pytest.mark.parametrize("kind", PACKERS)
def test_a_file_cut_short_is_an_error_even_when_skipping(kind):
    whole = PACKERS[kind](TEXT)
    for size in range(6, len(whole)):
        for before in [b""] if kind == "zip" else [b"", whole]:
            assert "cut short" in outcome(before + whole[:size], skip_bad=True).error


@pytest.mark.parametrize("kind", PACKERS)
def test_a_changed_byte_is_an_error_or_harmless(rng, kind):
    whole = zipped({"a": TEXT, "b": TEXT}) if kind == "zip" else PACKERS[kind](TEXT) * 2
    for place in range(len(whole)):
        data = bytearray(whole)
        data[place] ^= 1 << rng.randrange(8)
        result = outcome(bytes(data))
        assert result.error or result.puzzles == PUZZLES * 2, place


def test_each_member_of_a_zip_is_a_file():
    members = {"README": "Mine", "d/": "", "d/a": A, "__MACOSX/._a": b"\0\5"}
    members |= {"b.gz": gzip.compress(B.encode()), "c": f"{C}\n{C[1:]}".encode("utf-16")}
    result = outcome(zipped(members))
    assert result.puzzles == PUZZLES
    assert result.error.startswith("standard input:c, line 2: it has 80 cells")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"7z\xbc\xaf\x27\x1c", "7z archive; unpack it"),
        (zipped({"[Content_Types].xml": "<a/>"}), "save it as CSV"),
        (zipped({"a": TEXT}, zipfile.ZIP_BZIP2), "neither stored nor deflated"),
        (zipped({"a": TEXT}) * 2, "index is not complete"),
        (zipped({"a": zipped({"a": zipped({"a": zipped({"a": zipped({"a": A})})})})}), "times"),
        (TEXT.decode().encode("utf-16")[:-1], "UTF-16 text is cut short"),
    ],
    ids=range(6),
)
def test_what_cannot_be_unpacked_says_why(data, cause):
    assert cause in outcome(data).error


def test_a_missing_file_and_a_folder_are_named(run, tmp_path):
    for path in tmp_path / "absent", tmp_path:
        result = run("convert", path)
        assert (result.status, f"{path}: cannot be read" in result.err) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_endings(encoding, ending):
    text = ending.join([f"{A} Zoë 🧩", "", B])
    for mark in ["\ufeff"] if "32" in encoding else ["\ufeff", ""]:
        result = outcome((mark + text).encode(encoding), piece=7)
        assert (result.puzzles, result.lines) == ([A, B], [1, 3])
        assert result.tags == ["Zoë 🧩".encode(), b""]


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("piece", [1, 2, 3, 7, 1 << 20])
def test_only_line_ends_change_wherever_the_pieces_are_cut(monkeypatch, rng, tmp_path, mark, piece):
    monkeypatch.setattr(compression, "PIECE_BYTES", piece)
    parts = [b"a", b"\r", b"\n", b"\r\n", "ë".encode(), "🧩".encode(), b"\xeb", b"\x85"]
    for _ in range(50):
        text = b"text" + b"".join(rng.choices(parts, k=40))
        (tmp_path / "text").write_bytes(mark + text)
        blocks = [block for _, blocks in texts(str(tmp_path / "text")) for _, block in blocks]
        assert b"".join(blocks) == b"".join(line + b"\n" for line in text.splitlines())


@pytest.mark.parametrize("piece", [70_001, 1 << 20])
def test_the_longest_line_is_exact(piece):
    def text(length):
        return f"{A}\r\n#{'b' * (length - 1)}\r\n{B}"

    assert outcome(text(LONGEST_LINE), piece).puzzles == [A, B]
    assert "line 2: the line is longer than 1 MB" in outcome(text(LONGEST_LINE + 1), piece).error


@pytest.mark.parametrize("ending", [b"", b"\n", b"\nc"])
@pytest.mark.parametrize("length", [LONGEST_LINE + 1, 2 * LONGEST_LINE, 3 * LONGEST_LINE + 5])
def test_a_longer_line_comes_whole_in_several_blocks(tmp_path, length, ending):
    path, text = tmp_path / "text", b"a\n" + b"b" * length + ending
    path.write_bytes(text)
    blocks = [block for _, blocks in texts(str(path)) for _, block in blocks]
    assert b"".join(blocks) == text.removesuffix(b"\n") + b"\n"


def in_small_memory(data):
    tracemalloc.start()
    try:
        result = outcome(data)
        assert tracemalloc.get_traced_memory()[1] < 32e6
    finally:
        tracemalloc.stop()
    return result


@pytest.mark.parametrize("kind", FRAMES)
def test_a_line_of_gigabytes_is_refused(kind):
    pack = FRAMES[kind]
    result = in_small_memory(pack(TEXT) + pack(b"1" * (1 << 24)) * 256)
    assert result.puzzles == PUZZLES
    assert "line 4: the line is longer than 1 MB" in result.error


def test_blank_lines_take_no_memory():
    pack = FRAMES["zstd"]
    result = in_small_memory(pack(b"\n" * (1 << 24)) * 8 + pack(A.encode()))
    assert result.lines == [2**27 + 1]


def xml(body, prologue=""):
    return f'<?xml version="1.0" encoding="UTF-16"?>{prologue}\n<opensudoku>\n{body}</opensudoku>'


def test_xml_as_it_is_saved():
    saved = "".join("7|1,2,|1|" if cell == "." else f"{cell}|-|0|" for cell in B)
    body = f"<!-- {C} --><game note='ë' data='{A}'/><game\n data='version: 1&#10;{saved}'></game>"
    result = outcome(("\n" + xml(body, "<!DOCTYPE opensudoku>")).encode("utf-16"))
    assert (result.error, result.puzzles, result.lines) == ("", [A, B], [4, 4])


def test_an_export_of_12000_saved_games_on_one_line():
    def game(puzzle):
        cells = "".join("0|368|0|0|1|" if cell == "." else f"{cell}|0|0|0|0|" for cell in puzzle)
        return f'<game cells_data="version: 5&#10;{cells}"/>'

    games = "".join(map(game, PUZZLES)) * 4000
    assert outcome(f"<opensudoku>{games}</opensudoku>").puzzles == PUZZLES * 4000


def test_a_tag_of_1_mb_is_read_wherever_it_lies():
    """From 2.6 on, expat lags behind in a long tag."""
    for before in (0, 30_000, 700_000):
        tags = (f'<game data="{A}" note="{"n" * size}"/>' for size in (before, 10**6, 10**6))
        assert outcome(xml("".join(tags))).puzzles == [A] * 3


def test_long_xml_streams():
    body = lines(*(f'<game data="{puzzle}"/>' for puzzle in SEEDS * 100))
    assert outcome(xml(body), piece=5000).puzzles == SEEDS * 100


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xml(f'<game data="{A[1:]}"/>'), "line 3: it has 80 cells"),
        (xml('<game data="version: 2&#10;1|0|0|"/>'), "line 3: the saved game is damaged"),
        (xml("<game/>"), "line 3: it has 0 cells"),
        (xml(""), "line 1: there is text, but no puzzle"),
        (xml(f'<game data="{A}"/>\n')[:-13], "line 4: the XML is damaged or cut short"),
        (xml("&e12;", f'<!DOCTYPE a [<!ENTITY e0 "1">{LAUGHS}]>'), "line 1: XML that declares"),
        (xml("<a>\n" * 2000), "too many levels or names"),
        (xml("".join(f"<a{n}/>" for n in range(2000))), "too many levels or names"),
    ],
    ids=range(8),
)
def test_bad_xml_is_refused(text, cause):
    assert cause in in_small_memory(text).error


@pytest.mark.parametrize("filling", [b"1234567\n", b"12345678"])
def test_an_xml_attribute_of_gigabytes_is_refused(filling):
    pack = FRAMES["zstd"]
    data = pack(b'<opensudoku>\n<game data="') + pack(filling * (1 << 21)) * 256
    assert "line 2: an XML tag or comment is longer than 1 MB" in in_small_memory(data).error
