"""Saving, loading, pickling and mapping."""

import copy
import multiprocessing
import operator
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import KINDS, REPOSITORY, filled

import bloomlab
from bloomlab import MappedFilter

GOLDEN = sorted((REPOSITORY / "crates/suite/golden").glob("*.bloom"))
MAPPABLE = [bloomlab.BlockedFilter, bloomlab.ClassicFilter]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "é seen.bloom"


@pytest.mark.parametrize("kind", KINDS)
def test_every_way_out_and_back(kind, path):
    seen = filled(range(100), kind)
    seen.save(path)
    assert path.read_bytes() == seen.to_bytes()
    for back in (
        bloomlab.load(str(path)),
        bloomlab.from_bytes(seen.to_bytes()),
        pickle.loads(pickle.dumps(seen)),
        copy.copy(seen),
    ):
        assert (type(back), back) == (kind, seen)
        assert back.add("more")
        assert back != seen


@pytest.mark.parametrize("golden", GOLDEN, ids=lambda path: path.stem)
def test_files_written_by_rust(golden):
    seen = bloomlab.load(golden)
    assert type(seen).__name__.lower() == "".join(golden.stem.split("-")[1:]) + "filter"
    assert seen.contains_many([*range(100), *(f"key {n}" for n in range(100))]).all()
    assert seen.contains_many(range(1000, 2000)).mean() < 0.1
    assert seen.to_bytes() == golden.read_bytes()


@pytest.mark.parametrize("open_file", [bloomlab.load, MappedFilter])
def test_damaged_and_missing_files(open_file, path):
    with pytest.raises(FileNotFoundError, match=path.name):
        open_file(path)
    whole = filled(["a"]).to_bytes()
    flipped = whole[:100] + bytes([whole[100] ^ 1]) + whole[101:]
    for data, cause in ((whole[:-1], "truncated"), (flipped, "corrupt"), (b"a\n" * 99, "not a")):
        path.write_bytes(data)
        with pytest.raises(ValueError, match=f"{path.name}: .*{cause}"):
            open_file(path)
        with pytest.raises(ValueError, match=cause):
            bloomlab.from_bytes(data)


def test_saving_to_a_missing_folder(path):
    with pytest.raises(FileNotFoundError):
        filled([]).save(path / "seen.bloom")


@pytest.mark.parametrize("kind", MAPPABLE)
def test_a_mapped_filter_answers_and_does_not_change(kind, path):
    seen = filled([1, 3], kind)
    seen.save(path)
    mapped = MappedFilter(path)
    filled([2], kind).save(path)
    assert mapped.contains_many([1, 2, 3]).tolist() == [True, False, True]
    assert mapped.health().estimated_len == 2
    for change, argument in ((mapped.add, 2), (mapped.update, [2]), (mapped.__ior__, seen)):
        with pytest.raises(TypeError, match="only answers lookups"):
            change(argument)

    merged = filled([2], kind)
    merged |= mapped
    assert merged == filled([1, 2, 3], kind)


def test_processes_share_a_mapped_filter(path):
    filled([1, 3]).save(path)
    mapped = MappedFilter(path)
    assert len(pickle.dumps(mapped)) < 1000
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        answers = pool.map(operator.contains, [mapped] * 3, [1, 2, 3])
        assert list(answers) == [True, False, True]


def test_an_expiring_filter_only_answers():
    seen = bloomlab.load(REPOSITORY / "crates/suite/golden/v2-expiring-blocked.bloom")
    with pytest.raises(TypeError, match="only answers lookups"):
        seen.add("more")


def test_other_kinds_cannot_be_mapped(path):
    filled([], bloomlab.CountingFilter).save(path)
    with pytest.raises(TypeError, match="counting filters cannot be mapped"):
        MappedFilter(path)
