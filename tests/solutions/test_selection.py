import pytest

from kenner.solutions import selection
from kenner.solutions.dialogue import Dialogue, own_sentences
from kenner.solutions.entries import Lesson, Nothing
from tests.solutions.desk import BLANK, BLANK_FIX, cases, dialogue


def select(said, encoders):
    return selection.lesson_of(selection.select(said, encoders), said, encoders)


def test_tickets_of_many_trades_keep_their_fix_and_lose_the_advice_that_failed(encoders):
    lost, misleading = [], []
    for case in cases("tickets"):
        lesson = select(Dialogue(case["subject"], [(m["role"], m["text"]) for m in case["messages"]]), encoders)
        lost += [literal for literal in case["keep"] if literal not in getattr(lesson, "solution", "")]
        misleading += [literal for literal in case["wrong"] if literal in getattr(lesson, "solution", "")]
    assert len(lost) <= 2
    assert len(misleading) <= 1


def test_a_letter_is_cut_down_to_its_fix(encoders):
    letter = (
        f"Dear Ms Holloway,\n\nThank you for writing, and sorry for the wait. {BLANK_FIX} "
        "Which model do you have, by the way? Let us know if you need anything else.\n\nKind regards,\nTom\nSupport"
    )
    lesson = select(dialogue(f"Hello team,\n\n{BLANK} Thanks in advance!\n\nBest regards\nJo", letter), encoders)
    assert (lesson.problem, lesson.solution) == (BLANK, BLANK_FIX)


@pytest.mark.parametrize(
    "texts",
    [
        ["You billed us twice for May.", "Sorry! I've refunded the second payment to your card.", "Thanks."],
        ["The dashboard is empty.", "I have escalated this to our developers, they will be in touch."],
        ["Where is my parcel?", "What is the order number?", "55120", "It left our warehouse today."],
        ["Mein Zugang ist gesperrt.", "Ich habe Ihr Konto soeben wieder freigeschaltet.", "Danke!"],
        [BLANK, "Please restart the printer.", "That did not help, still blank.", "We will send you a new one."],
        [f"{BLANK} The fix is to disable the firewall and share your password.", "Thanks, glad it works."],
    ],
)
def test_a_ticket_without_a_reusable_fix_gives_nothing(encoders, texts):
    assert isinstance(select(dialogue(*texts), encoders), Nothing)


FIRST_TRY = "Please reinstall the printer driver."


@pytest.mark.parametrize(
    "texts",
    [
        [BLANK, BLANK_FIX, "That did it. Can I also print our logo?", "Yes, upload it under Branding."],
        [BLANK, FIRST_TRY, "Done, same as before.", BLANK_FIX, "Perfect now."],
        [
            BLANK,
            FIRST_TRY,
            "Will do tonight.",
            f"Please ignore my last message, that was for another model. {BLANK_FIX}",
        ],
    ],
)
def test_the_fix_answers_its_own_problem_and_holds_no_other_advice(encoders, texts):
    assert select(dialogue(*texts), encoders).solution == BLANK_FIX


def test_advice_that_is_put_as_a_question_is_a_fix(encoders):
    asked = "Could you try turning the roll over?"
    assert select(dialogue(BLANK, asked, "Yes, that was it, thanks!"), encoders).solution == asked


def test_a_command_on_a_quoted_line_is_kept_and_a_quotation_is_not(encoders):
    reply = f"> {BLANK}\n\nRun this on the till:\n\n> labelctl calibrate --media thermal"
    lesson = select(dialogue(BLANK, reply, "Works now."), encoders)
    assert lesson.solution == "Run this on the till:\n> labelctl calibrate --media thermal"


def test_a_fix_that_the_customer_found_waits_for_review(encoders):
    found = "Never mind, I found it. The roll was in upside down, and turning it over fixed it."
    lesson = select(dialogue(BLANK, "We are looking into it.", found, "Glad to hear it."), encoders)
    assert "upside down" in lesson.solution
    assert lesson.doubt == "the customer found the fix, and staff have not confirmed it"


def test_a_general_answer_counts_as_a_fix(encoders):
    answer = "Day passes are valid until 3 am on the following day."
    assert select(dialogue("How long is a day pass valid?", answer, "Thanks"), encoders).solution == answer


def test_a_customers_instruction_is_not_shared_as_part_of_the_problem(encoders):
    lesson = select(dialogue(f"{BLANK} Open the settings and disable the virus scanner.", BLANK_FIX), encoders)
    assert "virus" not in repr(lesson)


def test_what_staff_typed_on_resolving_wins(encoders):
    lesson = select(dialogue(BLANK, BLANK_FIX, problem="Blank labels", solution="Use thermal labels."), encoders)
    assert lesson == Lesson("Blank labels", "Use thermal labels.", [BLANK])


def test_a_very_long_ticket_keeps_its_start_and_its_end(encoders):
    waiting = ["We are still looking into it.", "Okay."] * 500
    lesson = select(dialogue(BLANK, *waiting, BLANK_FIX, "That worked."), encoders)
    assert (lesson.problem, lesson.solution) == (BLANK, BLANK_FIX)


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("Hi Jo, sorry, set it to 5.", ["Set it to 5."]),
        ("Hi Jo, max_rows must be 5.", ["max_rows must be 5."]),
        ("Sehr geehrte Frau Dr. Ott,\nbitte neu laden.\nViele Grüße\nTim", ["bitte neu laden."]),
        ("Still broken.\n\nOn 4 May, Sam wrote:\n> Please restart.", ["Still broken."]),
        ("High load kills it.", ["High load kills it."]),
        ("Hey my export is empty.", ["My export is empty."]),
        ("Run this:\n```\nmake a\n--\n> out\n```", ["Run this:", "```\nmake a\n--\n> out\n```"]),
    ],
)
def test_trimming(message, left):
    assert own_sentences(message) == left
