"""Stated limits, set above real use. `docs/limits.md` lists them: change both together."""

from datetime import timedelta

BODY_BYTES = 32 * 2**20
UPLOAD_BYTES = 256 * 2**20
JSON_VALUES = 150_000  # in one body; a full batch has 80,000, and each wrong one takes a kilobyte to refuse
JSON_NESTING = 64
WEBHOOK_VALUES = 4_000_000  # a tool cannot split its payload, and a brush mask is a long list of numbers
WEBHOOK_CONTAINERS = 1_000_000  # lists and objects
BATCH_LABELS = 10_000
PAGE = 1_000
NAME_LENGTH = 500  # of an item, rater, question or category; PostgreSQL indexes at most 2,704 bytes
URL_LENGTH = 2_000
TEXT_LENGTH = 2_000
CATEGORIES = 5_000  # declared for a question, or chosen in one label
WEIGHTED_CATEGORIES = 200  # with a matrix of weights, which every write of labels reads
QUESTIONS = 500  # of a project
ATTRIBUTES = 50  # of a project's items
ATTRIBUTE_NAME_LENGTH = 100
SLICED_VALUES = 1_000  # an attribute with more is kept, and not sliced
TEAMS = 100  # scored for a question; those with the most labels are kept
MARKERS = 200  # of a project
COSTLY_QUERIES = 2  # at once in a process, each with all of a question's labels in memory
UPLOADS_AT_ONCE = 8  # in a process; more wait in line
DOWNLOADS_AT_ONCE = 2  # of whole lists as CSV, likewise
PLANNED_CATEGORIES = 200  # the planner solves for their square
PAIRS = 20_000  # published for a question; the worst are kept
ADVISED_ITEMS = 5_000  # further shared items that a page or a message may ask for
SENT_ITEMS = 5_000  # kept for the link in a message; the most disputed
NUMBER = 10**15  # whole numbers are still exact as floats, and their squares are far from overflow
CLOCK_SKEW = timedelta(days=1)  # a label dated later would outrank every real edit
