"""Dividing merchants among jobs so that workers do not wait for one another's hosts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit


def batches_by_host(addresses: Mapping[int, Iterable[str]], size: int) -> list[list[int]]:
    """Split merchants into batches, keeping together those that share a host in any of their `addresses`."""
    leader = {id: id for id in addresses}

    def leader_of(id: int) -> int:
        while leader[id] != id:
            leader[id] = leader[leader[id]]
            id = leader[id]
        return id

    first_on_host: dict[str, int] = {}
    for id, urls in addresses.items():
        for url in urls:
            host = (urlsplit(url).hostname or "").removeprefix("www.")
            leader[leader_of(id)] = leader_of(first_on_host.setdefault(host, id))
    groups = defaultdict(list)
    for id in addresses:
        groups[leader_of(id)].append(id)

    batches: list[list[int]] = []
    for group in sorted(groups.values(), key=len, reverse=True):  # the slowest jobs start first
        if not batches or len(batches[-1]) + len(group) > size:
            batches.append([])
        batches[-1] += group
    return batches
