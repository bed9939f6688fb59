from typing import get_args

from kappawatch.domain.declaration import ScaleName
from kappawatch.scoring.kinds.registry import KINDS
from kappawatch.scoring.messages.scales import SCALE_WORDS


def test_every_scale_has_its_words_and_one_kind():
    assert sorted(SCALE_WORDS) == sorted(get_args(ScaleName))
    assert sorted(scale for kind in KINDS for scale in kind.scales) == sorted(get_args(ScaleName))
