"""The public lists that can be fetched by name. Each module turns its service's answer into a file's bytes."""

from crawler.discovery.sources import crux, osm, tranco

SOURCES = {source.name: source for source in (crux.SOURCE, osm.SOURCE, tranco.SOURCE)}
