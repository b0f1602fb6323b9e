from tests.verify.checksums import PINNED, checksums


def test_every_small_table_has_its_pinned_values():
    small = {name: checksum for name, checksum in PINNED.items() if len(name) <= 4}
    assert len(small) == 35
    assert checksums(small) == small
