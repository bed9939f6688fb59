"""Walks the dashboard, finds each link that states a count, and counts what that link lists."""

import csv
import html
import io
import re
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from tests.dashboard.support import words

_LINK = re.compile(r'<a\b[^>]*\bhref="(/[^"#]*)[^"]*"[^>]*>(.*?)</a>', re.S)
# Any small whole number. Scores have a point, and the tests' names are words or numbers of four digits.
_COUNT = re.compile(r"(?<![\w.])\d{1,3}(?![\w.%])")
_CARD = re.compile(r'<li id="alert-|<section data-key="verdict"|<p>(?=[^<]*<a class="more")')


def named_in(message):
    """The last number of items that a message names, which is what its link is for."""
    found = re.findall(r"(\d+) items?\b", message)
    return int(found[-1]) if found else None


def links_on(page):
    """Yields each link's address with its count or None. A link that says "Read" has its count in its card."""
    for link in _LINK.finditer(page):
        address, text = html.unescape(link[1]), words(link[2].replace("<", " <"))
        if text.startswith("Read "):
            *_, card = _CARD.finditer(page, 0, link.end())
            yield address, named_in(words(page[card.end() : link.start()]))
        else:
            counts = _COUNT.findall(text)
            assert len(counts) <= 1, text
            yield address, int(counts[0]) if counts else None


def page_of(address):
    """The page's name within its project, and its query."""
    url = urlsplit(address)
    return "/".join(url.path.split("/")[3:]), dict(parse_qsl(url.query))


class Crawl:
    def __init__(self, visitor):
        self.read = cache(visitor.read)
        self._visitor = visitor

    def target(self, address):
        """Where a link ends. That of an alert's card is chosen when it is followed."""
        is_a_cards = re.fullmatch(r"alerts/\d+/items", page_of(address)[0])
        return self._visitor.get(address).headers["location"] if is_a_cards else address

    def counted_links(self, start, is_wanted):
        """The counted links on all pages that can be reached through them and through wanted ones."""
        waiting, seen, found = list(start), set(start), set()
        while waiting:
            for link, count in links_on(self.read(waiting.pop())):
                address = self.target(link)
                if count is not None:
                    found.add((address, count))
                is_list = count is not None and page_of(address)[0] != "pair"
                if address not in seen and (is_list or is_wanted(address)):
                    seen.add(address)
                    waiting.append(address)
        return found

    def size(self, address):
        """How many things a page lists. A count that leads to a page of another kind fails here."""
        name, _ = page_of(address)
        page = self.read(address)
        if name == "pair":
            return int(re.search(r"[Oo]n (\d+) shared items?", words(page))[1])
        if name == "alerts":
            return len(re.findall(r'class="alert (?!resolved)', page))
        if name == "review":  # it shows one item at a time
            keys = [row["item"] for row in csv.DictReader(io.StringIO(self._download(address)))]
        else:
            assert name in ("items", "rulings", "next", "raters", "categories", "slices", "teams"), address
            keys = self.keys(address)
        assert len(set(keys)) == len(keys), address
        if stated := re.search(r'id="total">(\d+)', page):
            assert int(stated[1]) == len(keys), address
        return len(keys)

    def keys(self, address):
        """The rows of a list, on all its pages."""
        page = self.read(address)
        keys = re.findall(r'<(?:li class="item[^"]*"|tr) data-key="([^"]+)"', page)
        following = re.search(r'href="([^"]+)">Next →', page)
        return keys + self.keys(html.unescape(following[1])) if following else keys

    def _download(self, address):
        return self.read(address.replace("?", ".csv?", 1)).removeprefix("\ufeff")
