"""`scrapy crawl`, ending with the cause and an exit status when the night fails. Scrapy's own would exit with 0."""

import sys
from argparse import Namespace

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from crawler.spiders.guarded import GuardedSpider


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) != 1:
            raise UsageError
        assert self.crawler_process
        crawler = self.crawler_process.create_crawler(args[0])
        self.crawler_process.crawl(crawler, **opts.spargs)
        self.crawler_process.start()
        self.exitcode = int(self.crawler_process.bootstrap_failed)
        if isinstance(spider := crawler.spider, GuardedSpider):
            self.exitcode = spider.exit_status
            if spider.error:
                print(f"Error: {spider.error}", file=sys.stderr)
