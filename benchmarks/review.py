"""What review costs: decisions for each graded merchant of an archive, and the queue's time as archives grow.

python -m benchmarks.review --db archive.db
python -m benchmarks.review --merchants 1000 10000
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from sqlalchemy import insert, select

from domain.clock import now
from letrachica.reviewing.desk import Reviewing
from storage.archive import Archive
from storage.models import ClauseTextRow, MerchantRow
from storage.models.summaries import FlagRow
from storage.queries.review_queue import review_queue
from tests.support.stories import ARBITRATION, Story

FINDINGS_EACH, SECTORS, TEMPLATE_WORDINGS = 8, 15, 200


def decisions(db: Path) -> None:
    with Reviewing(db=db) as archive:
        left = archive.queue().remaining
    graded = left.waiting + left.reviewed
    print(f"{left.decisions} decisions for {graded} graded merchants: {left.decisions / graded:.1f} each")
    print(f"{left.reviewed} merchants need none; {left.optional} more decisions are optional")


def queue_seconds(merchants: int) -> tuple[float, float]:
    """CPU time for the next decision, of all and of one sector. Half the findings are on templates' wordings."""
    draw, ids = random.Random(1), range(2, merchants + 1)
    with tempfile.TemporaryDirectory() as folder, Archive(Path(folder) / "archive.db") as archive:
        story = Story(archive)
        story.night("2026-01-10", first=(ARBITRATION,))
        story.ask(review_queue)
        with archive.write() as session:
            flag = session.execute(select(FlagRow.__table__)).mappings().one()
            listed = {"url": "", "origin": "list", "added_at": now()}
            shops = [{"id": n, "slug": str(n), "name": str(n), "sector": f"s{n % SECTORS}"} | listed for n in ids]
            flags = [
                {**flag, "merchant_id": n, "text_id": text}
                for n in ids
                for text in {
                    draw.randrange(2, TEMPLATE_WORDINGS) if k % 2 else TEMPLATE_WORDINGS + n * FINDINGS_EACH + k
                    for k in range(FINDINGS_EACH)
                }
            ]
            texts = [
                {"id": n, "sha256": str(n), "normal_hash": f"{n:064x}", "text": ""}
                for n in {f["text_id"] for f in flags}
            ]
            for model, rows in ((MerchantRow, shops), (ClauseTextRow, texts), (FlagRow, flags)):
                session.connection().execute(insert(model), rows)

        def timed(sector: str | None) -> float:
            start = time.process_time()
            with archive.read() as session:
                review_queue(session, sector=sector, size=1)
            return time.process_time() - start

        return timed(None), timed("s1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--db", type=Path, help="an assessed archive that nobody has reviewed")
    parser.add_argument("--merchants", type=int, nargs="*", default=[])
    arguments = parser.parse_args()
    if arguments.db:
        decisions(arguments.db)
    for merchants in arguments.merchants:
        everyone, sector = queue_seconds(merchants)
        print(
            f"{merchants} merchants: {everyone:.2f} s for the whole queue, {sector:.2f} s for one of {SECTORS} sectors"
        )


if __name__ == "__main__":
    main()
