from hypothesis import given
from hypothesis import strategies as st

from letrachica.nightly.workers.batches import batches_by_host


@given(st.lists(st.lists(st.integers(0, 30), min_size=1, max_size=3), max_size=30), st.integers(1, 10))
def test_each_merchant_is_in_one_batch_and_so_is_each_host(hosts, size):
    addresses = {id: [f"https://h{host}.example/{id}" for host in own] for id, own in enumerate(hosts)}
    batches = batches_by_host(addresses, size)
    assert sorted(id for batch in batches for id in batch) == list(addresses)
    per_batch = [{host for id in batch for host in hosts[id]} for batch in batches]
    assert sum(map(len, per_batch)) == len(set().union(*per_batch))


def test_unrelated_merchants_fill_batches_of_the_given_size():
    assert [len(batch) for batch in batches_by_host({n: [f"https://h{n}.example/"] for n in range(7)}, 3)] == [3, 3, 1]
