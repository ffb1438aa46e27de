import bz2
import gzip
import io
import lzma

import pytest
from reading_forms import PUZZLES

import cluehunt
from cluehunt.core.batch import to_strings
from cluehunt.formats.compression import compressing, import_zstd
from cluehunt.ladder.state import writing
from helpers import SEEDS, lines

TEXT = lines(*PUZZLES).encode()
UNPACKERS = {
    ".gz": gzip.decompress,
    ".zst": import_zstd().decompress,
    ".xz": lzma.decompress,
    ".bz2": bz2.decompress,
    ".txt": bytes,
}


@pytest.mark.parametrize("suffix", UNPACKERS)
@pytest.mark.parametrize("puzzles", [PUZZLES, []], ids=["three", "none"])
def test_a_file_is_packed_as_its_name_says(tmp_path, suffix, puzzles):
    path = tmp_path / f"list{suffix}"
    cluehunt.write(path, puzzles)
    assert UNPACKERS[suffix](path.read_bytes()) == lines(*puzzles).encode()
    assert to_strings(cluehunt.read(path)) == puzzles


@pytest.mark.parametrize("puzzles", [PUZZLES, []], ids=["three", "none"])
def test_a_zstd_file_has_a_frame_with_a_checksum(tmp_path, puzzles):
    cluehunt.write(tmp_path / "list.zst", puzzles)
    packed = (tmp_path / "list.zst").read_bytes()
    with pytest.raises(import_zstd().ZstdError, match="checksum"):
        import_zstd().decompress(packed[:-1] + bytes([packed[-1] ^ 1]))


def test_equal_results_give_equal_gzip_files():
    text = lines(*to_strings(cluehunt.minus(SEEDS[:40], 2))).encode()
    files = set()
    for size in 8200, 100_000, len(text):
        file = io.BytesIO()
        with compressing(file, ".gz") as stream:
            for start in range(0, len(text), size):
                stream.write(text[start : start + size])
        files.add(file.getvalue())
    [packed] = files
    assert gzip.decompress(packed) == text
    assert packed[3:8] == bytes(5)  # The header has no name and no time.


@pytest.mark.parametrize("suffix", UNPACKERS)
def test_a_list_of_a_ladder_stays_packed_as_it_was(tmp_path, suffix):
    cluehunt.write(tmp_path / f"list{suffix}", SEEDS[:1])
    path = (tmp_path / f"list{suffix}").rename(tmp_path / "36.new")
    with writing(path) as file:
        file.write(TEXT)
    assert UNPACKERS[suffix](path.read_bytes()) == TEXT
