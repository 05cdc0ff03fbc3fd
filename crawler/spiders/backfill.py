"""The spider that takes merchants' past documents from a web archive."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from crawler.backfill.past import Past
from crawler.backfill.store import BackfillStore, Plan
from crawler.spiders.guarded import GuardedSpider
from crawler.wayback.client import Wayback
from domain.errors import BadInput

MERCHANTS_AT_ONCE = 4  # enough to keep to the archive's pace while its slow answers are awaited


class BackfillSpider(GuardedSpider):
    name = "backfill"
    store: BackfillStore | None = None
    plan: Plan

    async def work(self) -> bool:
        if (store := self.store) is None:
            raise BadInput("this spider writes to the archive: run it with `letrachica backfill`")
        wayback, merchants = Wayback(self.open_web(), self.plan.archive, self.plan.pace), store.merchants()
        with ThreadPoolExecutor(1, "store") as thread:
            in_store = partial(asyncio.get_running_loop().run_in_executor, thread)

            async def take_turns() -> None:
                while merchant := await in_store(next, merchants, None):
                    done, documents = merchant
                    for document in documents:
                        await Past(wayback, self.plan, store, in_store, document, done).fill()
                    await in_store(store.finish, done)

            turns = [asyncio.create_task(take_turns()) for _ in range(MERCHANTS_AT_ONCE)]
            everyone, stopped = asyncio.gather(*turns), asyncio.create_task(self.stop.wait())
            try:
                await asyncio.wait([everyone, stopped], return_when=asyncio.FIRST_COMPLETED)  # type: ignore[type-var]
                return everyone.done() and bool(everyone.result())
            finally:
                for task in (*turns, stopped):
                    task.cancel()
                await asyncio.gather(everyone, *turns, return_exceptions=True)
