from tests.support.web import shop

__all__ = ["shop"]
