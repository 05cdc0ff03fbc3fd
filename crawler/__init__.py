"""The Scrapy project: locating, fetching, rendering and extracting terms."""
