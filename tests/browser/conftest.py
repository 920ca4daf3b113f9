from tests.support.browser import chromium, open_page, visit

__all__ = ["chromium", "open_page", "visit"]
