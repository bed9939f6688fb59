"""What programs and people write in a cell that has no value, as `tables.value_key` spells it."""

import re

NOT_AVAILABLE = frozenset({"na", "n/a", "nan", "#n/a"})
NO_LABEL = NOT_AVAILABLE | {"<na>", "n.a."}
NO_TIME = (NOT_AVAILABLE - {"#n/a"}) | {"", "nat", "null", "none"}
PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "?", "null"})  # among numbers, as likely a gap as a category
SPREADSHEET_ERROR = re.compile(r"#(?:div/0!|value!|ref!|name\?|num!|null!|spill!|calc!)")
GAP_WORD = re.compile(r"[^\W\d]|\W+|none|nil|missing|blank|skip(?:ped)?")  # likewise, whatever the scale
