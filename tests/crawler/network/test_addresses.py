"""The address rule, as a pure function: nothing here connects."""

import pytest

from crawler.failures import NotRead
from crawler.network.addresses import is_allowed, is_localhost
from crawler.network.answers import parse_address, same_address
from domain.outcomes import Outcome

LOOPBACK = ["127.0.0.1", "127.255.3.9", "::1", "::ffff:127.0.0.1"]
PUBLIC = ["200.1.123.3", "2800:3f0::1", "::ffff:200.1.123.3", "64:ff9b::c801:7b03"]
NEITHER = [
    *["10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1", "0.0.0.0", "224.0.0.1", "240.0.0.1"],
    *["192.0.0.192", "198.18.0.1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1"],
    *["64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::", "::10.0.0.1", "2130706433", "0x7f.1", "127.1", "", "a.example"],
]


@pytest.mark.parametrize("address", LOOPBACK + PUBLIC + NEITHER)
def test_each_network_allows_only_its_own_addresses(address):
    assert is_allowed(address, "loopback") == (address in LOOPBACK)
    assert is_allowed(address, "public") == (address in PUBLIC)


def test_localhost_is_a_whole_last_label():
    assert all(map(is_localhost, ["localhost", "LOCALHOST.", "shop.localhost"]))
    assert not any(map(is_localhost, ["localhost.example", "notlocalhost"]))


@pytest.mark.parametrize("address", ["file:///x", "ftp://a.example/", "data:,x", "http://", "http://[", "http://a:b/"])
def test_only_http_addresses_parse(address):
    with pytest.raises(NotRead) as refused:
        parse_address(address)
    assert refused.value.outcome is Outcome.REFUSED_ADDRESS


def test_addresses_lose_credentials_and_keep_their_escapes():
    assert str(parse_address("http://u:p@a.example/t%E9rminos y?a=%2B")) == "http://a.example/t%E9rminos%20y?a=%2B"
    assert parse_address("https://ñandú.example/").raw_host == "xn--and-6ma2c.example"


def test_same_address():
    assert same_address("http://www.a.example/términos/#uno", "https://a.example/t%C3%A9rminos")
    assert not same_address("https://a.example/t.pdf?v=1", "https://a.example/t.pdf?v=2")
    assert not same_address("https://a.example/#/terminos", "https://a.example/")
