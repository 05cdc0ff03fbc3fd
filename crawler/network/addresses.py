"""The address rule: where a crawl may connect. No I/O."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from crawler.options import Network

_NAT64 = ip_network("64:ff9b::/96")
# Special-purpose ranges that some releases of Python call global.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "fec0::/10")))


def literal(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_allowed(host: str, network: Network) -> bool:
    """Whether a numeric address lies in the network. Anything that is not plainly an address is refused."""
    address = literal(host)
    if address is None:
        return False
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if network == "loopback":
        return address.is_loopback
    if address in _NAT64:
        address = IPv4Address(address.packed[-4:])
    special = address.is_multicast or address.is_reserved or any(address in block for block in _NOT_PUBLIC)
    return address.is_global and not special


def is_localhost(host: str) -> bool:
    """Whether the host is `localhost` or a name under it.

    RFC 6761 keeps these names for loopback, so they need no look-up.
    """
    return host.rstrip(".").rpartition(".")[2].lower() == "localhost"
