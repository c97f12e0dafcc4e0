from hypothesis import given
from hypothesis import strategies as st

from schemas.plan import InputFile
from transforms.sources.shards import LARGEST_SHARD, MIB, cut_shards

SUFFIXES = st.sampled_from(["html", "pdf", "warc.gz", "tar.gz", "parquet", "jsonl"])


def remote(sizes):
    return [InputFile(f"s3://b/{n}.{suffix}", size) for n, (suffix, size) in enumerate(sizes)]


@given(st.lists(st.tuples(SUFFIXES, st.integers(0, 2**33)), max_size=20), st.integers(1, 64))
def test_each_slice_of_each_file_is_planned_once(sizes, workers):
    shards = cut_shards(remote(sizes), workers)
    slices = [file_slice for shard in shards for file_slice in shard.slices]
    assert len({shard.id for shard in shards}) == len(shards)
    for file in remote(sizes):
        own = [file_slice for file_slice in slices if file_slice.path == file.path]
        assert [file_slice.number for file_slice in own] == list(range(own[0].total))
        assert 1 <= own[0].stream_total <= own[0].total


def test_many_small_files_share_a_few_shards():
    assert len(cut_shards(remote([("html", 50_000)] * 10_000), 2)) == 16


def test_one_huge_file_keeps_every_worker_busy():
    assert len(cut_shards(remote([("tar.gz", 500 * MIB)]), 8)) == 8
    shards = cut_shards(remote([("warc.gz", 100_000 * MIB)]), 8)
    assert max(shard.weight for shard in shards) <= LARGEST_SHARD


def test_streams_are_read_once_where_there_are_enough_of_them():
    assert len(cut_shards(remote([("tar.gz", 500 * MIB)] * 8), 8)) == 8
