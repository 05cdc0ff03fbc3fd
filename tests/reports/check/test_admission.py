import asyncio

import pytest
from fastapi import Request

from reports.check.admission import Admission, Limits, limited_body
from reports.check.notices import Refused


def refusal(admission, address):
    try:
        with admission.place(address):
            return None
    except Refused as refused:
        return refused


def test_the_rate_is_counted_for_each_visitor_over_the_last_minute():
    now = [0.0]
    admission = Admission(Limits(1, per_minute=2, at_once=8), lambda: now[0])
    assert refusal(admission, "192.0.2.1") is None
    now[0] = 45
    assert refusal(admission, "::ffff:192.0.2.1") is None

    refused = refusal(admission, "192.0.2.1")
    assert (refused.status, refused.headers) == (429, {"Retry-After": "15"})
    assert refusal(admission, "192.0.2.2") is None
    now[0] = 60
    assert refusal(admission, "192.0.2.1") is None


def test_the_addresses_of_one_ipv6_subscriber_are_one_visitor():
    admission = Admission(Limits(1, per_minute=1, at_once=8))
    assert refusal(admission, "2001:db8::1") is None
    assert refusal(admission, "2001:db8::2").status == 429
    assert refusal(admission, "2001:db8:0:1::1") is None


def test_one_visitor_cannot_take_every_place_and_places_come_back():
    admission = Admission(Limits(1, per_minute=100, at_once=3))
    with admission.place("a"), admission.place("a"):
        assert refusal(admission, "a").notice.code == "too-many-at-once"
        with admission.place("b"):
            assert refusal(admission, "c").status == 503
    assert refusal(admission, "a") is None


def test_a_stalled_upload_is_given_up():
    request = Request({"type": "http", "headers": []}, lambda: asyncio.Event().wait())
    with pytest.raises(Refused) as refused:
        asyncio.run(limited_body(request, Limits(1, 1, 1, upload_seconds=0.01)))
    assert refused.value.status == 408
