"""The web app: the pages, the JSON API and the guards around them."""
