"""A visitor without a browser, and simulated teams."""

import html
import random
import re
from datetime import timedelta

import httpx

from kappawatch.domain import clock
from tests.support.service import ADMIN_TOKEN, LOOPBACK


class Visitor(httpx.Client):
    """Keeps cookies, and says where its forms come from as a browser does."""

    def __init__(self, service, token=None):
        super().__init__(base_url=service.address, headers={"Origin": service.address}, timeout=60, **LOOPBACK)
        if token:
            assert self.post("/sign-in", data={"token": token}).status_code == 303

    def __enter__(self):
        return self

    def read(self, path, **params):
        """The page's HTML."""
        reply = self.get(path, params=params or None)
        assert reply.status_code == 200, f"{path}: {words(reply.text)}"
        return reply.text

    def submit(self, path, data=None, **more):
        """The words of the page that follows."""
        reply = self.post(path, data=data, follow_redirects=True, **more)
        assert reply.status_code == 200, words(reply.text)
        return words(reply.text)


class Preview:
    """Uses a preview's forms as a browser without scripts would."""

    def __init__(self, visitor, project, content, name="batch.csv", **files):
        reply = visitor.post(f"{project}/previews", files={"file": (name, content), **files})
        assert reply.status_code == 303, words(reply.text)
        self.visitor, self.address = visitor, reply.headers["location"]
        self.look()

    def look(self):
        self.html = self.visitor.read(self.address)
        self.words = words(self.html)
        self.version = re.search(r'name="version" value="(\d+)"', self.html)[1]

    def menu(self, column):
        found = re.search(rf'name="(\S+)" aria-label="Role of {re.escape(column)}".*?</select>', self.html, re.S)
        return found[1], re.search(r'value="(\w+)" selected', found[0])[1]

    def post(self, action, **fields):
        return self.visitor.post(f"{self.address}/{action}", data={"version": self.version, **fields})

    def send(self, action, **fields):
        reply = self.post(action, **fields)
        assert reply.status_code == 303, words(reply.text)
        self.look()

    def pick(self, roles):
        self.send("menus", **{self.menu(column)[0]: role for column, role in roles.items()})

    def answer(self, text):
        button = re.search(rf'name="(choice-\d+)" value="true">{text}', html.unescape(self.html))[1]
        self.send("answer", **{button: "true"})

    def confirm(self):
        return self.visitor.submit(f"{self.address}/import", {"version": self.version})


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def token(service, project, role):
    return service.ok("POST", f"{project}/tokens", {"role": role})["token"]


def sign_in(page):
    page.get_by_label("Token").fill(ADMIN_TOKEN)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()


def team(raters=("ana", "ben", "cy", "dee"), categories=("yes", "no", "maybe"), n=150, prefix="item"):
    """Simulated labels of the last few hours. The last rater takes the second category for the first, and guesses."""
    rng, start, labels = random.Random(7), clock.now() - timedelta(minutes=n), []
    for number in range(n):
        truth = categories[number % len(categories)]
        for rater in raters:
            value = truth if rng.random() > 0.04 else rng.choice(categories)
            if rater == raters[-1]:
                value = categories[0] if truth == categories[1] else rng.choice(categories)
            at = (start + timedelta(minutes=number)).isoformat()
            about = {"item": f"{prefix}-{number}", "item_text": f"Text of {prefix}-{number}", "labeled_at": at}
            labels.append(about | {"item_url": f"https://tool.example/{number}", "rater": rater, "value": value})
    return labels
