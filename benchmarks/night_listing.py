"""What a first night spends on its list before the first request: reading it, and storing each new merchant.

python -m benchmarks.night_listing
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.simulated_pages import shop_name
from letrachica.archives import open_archive
from letrachica.nightly.selection import Selection, enrol, listed_merchants
from letrachica.progress import QUIET
from letrachica.settings import load_settings

MERCHANTS = 50_000
MOST_SECONDS = 10


def main() -> None:
    with TemporaryDirectory() as folder:
        rows = (f"{name},https://www.{name.lower()}.example/,Hogar\n" for name in map(shop_name, range(MERCHANTS)))
        (listed := Path(folder) / "merchants.csv").write_text("name,url,sector\n" + "".join(rows))
        settings = load_settings(home=folder, db=f"{folder}/archive.db")
        with open_archive(settings, create=True) as archive:
            for name in ("new", "known"):
                start = time.process_time()
                roster = listed_merchants(settings, Selection(listed), QUIET)
                assert roster
                stored = len(enrol(archive, roster.candidates, QUIET, roster))
                seconds = time.process_time() - start
                print(f"{stored:,} {name} merchants listed in {seconds:.1f} CPU s (target: under {MOST_SECONDS})")
                if stored != MERCHANTS or seconds >= MOST_SECONDS:
                    sys.exit(1)


if __name__ == "__main__":
    main()
