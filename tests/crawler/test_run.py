import json
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from crawler.night import TARGETS_PER_READ, VISITS_PER_BATCH
from crawler.options import CrawlOptions
from crawler.run import crawl
from crawler.store import MemoryCrawlStore
from letrachica.settings import load_settings
from tests.support.crawling import CHECKOUT, OPTIONS, target
from tests.support.web import TERMS_LINK, Answer, Shop, home_page, terms_page

LOOPBACK = ("-a", "network=loopback", "-a", "delay=0")
UNTIL_STOPPED = """
import sys
from crawler.store import MemoryCrawlStore
from crawler.run import crawl
from tests.support.crawling import OPTIONS, target

store = MemoryCrawlStore([target(url, url + "/t") for url in sys.argv[1:]])
store.record = lambda visits: print(*(visit.readings[0].was_read for visit in visits), flush=True)
print(crawl(store, OPTIONS))
"""


def refused(count):
    """Targets that need no server."""
    return (replace(target("ftp://tienda.example"), merchant_id=number) for number in range(count))


def test_settings_and_options_agree():
    assert CrawlOptions.from_settings(load_settings()) == CrawlOptions()


def test_the_store_is_read_lazily_and_on_one_thread():
    class Counting(MemoryCrawlStore):
        given = ahead = 0

        def targets(self):
            for one in refused(3000):
                threads.add(threading.current_thread())
                self.given += 1
                self.ahead = max(self.ahead, self.given - len(self.visits))
                yield one

        def record(self, visits):
            threads.add(threading.current_thread())
            super().record(visits)

    threads, store = set(), Counting([])
    assert crawl(store, OPTIONS)
    assert sorted(visit.merchant_id for visit in store.visits) == list(range(3000))
    assert store.ahead <= TARGETS_PER_READ + OPTIONS.concurrency + 2 * VISITS_PER_BATCH
    assert len(threads) == 1
    assert threading.main_thread() not in threads


@pytest.mark.parametrize("method", ["targets", "record"])
def test_an_error_in_the_store_ends_the_crawl(method):
    def fail(*_):
        raise OSError("disk full")

    store = MemoryCrawlStore(refused(10**9))
    setattr(store, method, fail)
    with pytest.raises(OSError, match="disk full"):
        crawl(store, OPTIONS)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_keeps_only_complete_visits(number):
    with Shop({"/t": terms_page()}) as quick, Shop({"/t": Answer(wait=600)}) as hung:
        command = [sys.executable, "-c", UNTIL_STOPPED, quick.url, hung.url]
        with subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
            assert run.stdout.readline() == "True\n"
            run.send_signal(number)
            assert run.communicate(timeout=180) == ("False\n", "")


def scrapy(*arguments):
    command = [sys.executable, "-m", "scrapy", *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, encoding="utf-8")


def test_scrapy_reads_one_merchant():
    with Shop({"/": home_page(TERMS_LINK), "/terminos": terms_page()}) as own:
        done = scrapy("crawl", "terms", "-a", f"url={own.url}", *LOOPBACK)
    assert (json.loads(done.stdout)["url"], done.stderr, done.returncode) == (f"{own.url}/terminos", "", 0)


@pytest.mark.slow
def test_scrapy_crawls_a_list_into_the_archive(cli, tmp_path):
    listed = tmp_path / "list.csv"
    failed = scrapy("crawl", "terms", "-a", f"merchants={listed}", *LOOPBACK)
    assert (failed.returncode, "list.csv" in failed.stderr, "Traceback" in failed.stderr) == (2, True, False)
    with Shop({"/": home_page(TERMS_LINK), "/terminos": terms_page()}) as own:
        listed.write_text(f"name,url\nTienda Quillay,{own.url}\n")
        done = scrapy("crawl", "terms", "-a", f"merchants={listed}", "-O", tmp_path / "items.json", *LOOPBACK)
    assert (done.stderr, done.returncode) == ("", 0)
    item = json.loads((tmp_path / "items.json").read_bytes())[0]
    assert (item["merchant"], item["url"], item["outcome"]) == ("Tienda Quillay", f"{own.url}/terminos", "new")
    assert json.loads(cli("export", "versions", "--format", "jsonl").stdout)["merchant"] == "Tienda Quillay"
