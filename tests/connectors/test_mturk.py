import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import labels, read

BATCH = """HITId,WorkerId,AssignmentStatus,SubmitTime,Input.code,Answer.best,Answer.tone.calm,Answer.tone.rude,Approve
H1,W1,Approved,Fri May 19 09:20:02 PDT 2023,c1,A,true,false
H1,W2,Submitted,Fri May 19 09:21:02 PDT 2023,c1,B,false,true
H1,W3,Rejected,Fri May 19 09:22:02 PDT 2023,c1,B,false,true
"""


def test_several_answers_need_a_choice():
    with pytest.raises(InvalidInputError, match=r'--label.*"Answer.best", "Answer.tone"'):
        read(BATCH)


@pytest.mark.parametrize("options", [{"label": ["Answer.best"]}, {"label": ["best"]}])
def test_rejected_assignments_are_left_out(options):
    assert labels(BATCH, "Answer.best", **options) == {("H1", "W1"): "A", ("H1", "W2"): "B"}


def test_a_group_of_buttons_is_one_answer():
    found = labels(BATCH, "Answer.tone", label=["tone"], item=["Input.code"])
    assert found == {("c1", "W1"): "calm", ("c1", "W2"): "rude"}


def test_a_single_packed_answer_needs_no_flag():
    batch = 'HITId,WorkerId,Answer.taskAnswers\nH1,W1,"[{""sentiment"":{""label"":""Positive""}}]"\n'
    assert labels(batch, "Answer.sentiment.label") == {("H1", "W1"): "Positive"}
