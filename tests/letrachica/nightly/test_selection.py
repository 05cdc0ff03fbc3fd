from datetime import timedelta

import pytest
from sqlalchemy import select, update

from domain.clock import local_date, now
from domain.errors import BadInput
from domain.merchants import Merchant, Origin
from letrachica.archives import open_archive
from letrachica.merchants.editing import add_merchant, pause_merchant
from letrachica.nightly.opening import open_night
from letrachica.nightly.selection import Candidate, Selection, narrow
from letrachica.progress import QUIET
from letrachica.settings import load_settings
from storage import merchants
from storage.listings import NIGHTS_LEFT_OUT
from storage.models import DocumentRow, MerchantRow, RunRow


def night(file=None, names=None, *, usual=None, **narrowed):
    """Open a night on a list of these one-letter shops, and say how many merchants it would check."""
    if names is not None:
        file.write_text("name,url\n" + "".join(f"{name},{name}.example\n" for name in names))
    settings = load_settings(network="loopback", merchants=usual)
    with open_night(settings, Selection(file, **narrowed), QUIET, resume_crawled=False) as (_, job):
        return len(job.merchant_ids)


def unlisted():
    with open_archive(load_settings()) as archive, archive.read() as session:
        return "".join(sorted(session.scalars(select(MerchantRow.name).where(MerchantRow.unlisted_at.is_not(None)))))


def test_the_shipped_list_is_used_whole_even_after_a_first_try():
    assert (night(limit=5), night()) == (5, 646)


def test_the_shipped_list_stays_out_of_an_archive_with_the_users_own_merchants():
    with open_archive(load_settings()) as archive, archive.write() as session:
        merchants.add_merchant(session, Merchant("Importada", ""), Origin.IMPORT, now())
    assert night() == 0
    add_merchant(load_settings(), "Pudú", "pudu.example")
    assert night() == 1


def test_a_merchant_taken_off_its_list_is_no_longer_watched_until_it_is_back(tmp_path, caplog):
    file = tmp_path / "list.csv"
    night(file, "abc")
    night(file, "ab")
    assert (unlisted(), night()) == ("c", 2)
    assert "no longer watched (1): c" in caplog.text
    night(file, "abc")
    pause_merchant(load_settings(), "a")
    assert (night(file), unlisted()) == (2, "")


def test_a_side_list_a_narrowed_run_a_slip_and_a_list_cut_short_drop_nobody(tmp_path, caplog):
    file, names = tmp_path / "list.csv", "abcdefghijklmnop"
    night(file, names)
    night(tmp_path / "one-off.csv", "ab")
    night(tmp_path / "one-off.csv", "c")
    night(file, limit=1)
    file.write_text(file.read_text().replace("b.example", "sin sitio"))
    night(file)
    night(file, "ab")
    assert unlisted() == ""
    assert "lacks 14 of its 16 merchants" in caplog.text


def test_the_list_in_the_settings_takes_merchants_off_whatever_its_file(tmp_path):
    old, new = tmp_path / "2026.csv", tmp_path / "2027.csv"
    night(old, "abc", usual=old)
    add_merchant(load_settings(), "x", "x.example")
    night(new, "ab", usual=new)
    assert unlisted() == "c"


def test_a_merchant_that_no_list_has_named_for_a_month_of_nights_is_no_longer_watched(tmp_path):
    night(tmp_path / "old.csv", "ab")
    with open_archive(load_settings()) as archive, archive.write() as session:
        session.execute(update(DocumentRow).values(last_checked_at=now() - timedelta(days=100)))
    night(tmp_path / "new.csv", "a")
    assert unlisted() == ""  # time alone, with the archive idle, drops nobody
    with open_archive(load_settings()) as archive, archive.write() as session:
        for when in (now() - timedelta(days=days) for days in range(NIGHTS_LEFT_OUT)):
            session.add(RunRow(night=local_date(when), selection="", merchants=1, started_at=when, finished_at=when))
    night(tmp_path / "new.csv")
    assert unlisted() == "b"


def test_only_takes_a_whole_name_before_a_part():
    shops = [
        Candidate(Merchant(name, f"https://{n}.example/"), Origin.LIST) for n, name in enumerate(["Pudú", "Pudú Sur"])
    ]
    found = [narrow(shops, Selection(only=[text])) for text in ("PUDU", "pud", "http://www.1.example")]
    assert found == [shops[:1], shops, shops[1:]]
    with pytest.raises(BadInput, match="huemul"):
        narrow(shops, Selection(only=["huemul"]))
