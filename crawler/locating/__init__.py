"""Which of a site's addresses holds its terms. Pure functions of pages already fetched."""

from crawler.locating.addresses import download_address
from crawler.locating.confirmation import confirm
from crawler.locating.modals import modal_triggers
from crawler.locating.platforms import detect_platform, usual_paths
from crawler.locating.ranking import Candidate, candidates, hubs, is_terms_link, terms_link
from crawler.locating.rules import ANSWER
from crawler.locating.sitemaps import sitemap_candidates

__all__ = [
    "ANSWER",
    "Candidate",
    "candidates",
    "confirm",
    "detect_platform",
    "download_address",
    "hubs",
    "is_terms_link",
    "modal_triggers",
    "sitemap_candidates",
    "terms_link",
    "usual_paths",
]
