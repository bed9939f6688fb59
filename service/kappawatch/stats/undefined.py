"""Why a score can be undefined."""

from enum import StrEnum


class Undefined(StrEnum):
    """The reason that a score has no value. A member is its own text, and its name is a code that will not change.

    >>> Undefined.NO_SHARED_ITEM, Undefined.NO_SHARED_ITEM.name
    ('no item is shared with another rater', 'NO_SHARED_ITEM')
    """

    NO_PAIRABLE_ITEM = "no item has labels from two raters"
    NO_SHARED_ITEM = "no item is shared with another rater"
    NO_VARIATION = "the labels that can be compared do not vary, so agreement cannot be told from chance"
    NO_YARDSTICK = "there are not enough other raters who share items with each other to tell who is at fault"
    NO_TWO_HUMANS = "no item has labels from the model and two human raters"
    CATEGORY_NOT_CHOSEN = "nobody chose this category on an item with two or more labels"
    SEVERAL_CATEGORIES = "it needs one category per label, and this question allows several; use Krippendorff's alpha"
    CONTINUOUS_UNWEIGHTED = "without weights it counts only exact matches, and these values are continuous"
    NO_FIXED_CATEGORIES = "it needs a fixed set of categories, and these values are continuous"
    ONE_CATEGORY = "it needs at least two categories to choose from"
    RATERS_BARELY_LINKED = "too few raters meet on several items to tell a rater's offset from error"
    NO_REGIONS = "no region is marked on the items that can be compared"
    NOT_APPLICABLE = "it does not apply to this kind of question"

    def __repr__(self) -> str:
        return repr(self.value)
