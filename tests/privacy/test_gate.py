import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kenner.privacy.gate import Origin, gate, uncommon_words

KNOWN = ["u-7731", "Tom Reyes", "tom@blueharbor.example", "Blue Harbor Foods"]


@pytest.fixture
def run(encoders):
    def run(customer, staff, problem=None, solution=None, wordings=(), public=()):
        origin = Origin(KNOWN, [customer], [staff])
        return gate(problem or customer, solution or staff, wordings, origin, lambda w: w & set(public), encoders)

    return run


@pytest.mark.parametrize(
    ("customer", "staff"),
    [
        ("The webhook fails with ECONNRESET and error 1045 on Node 20.11.1.", "Set keepAliveTimeout: 65000."),
        ("Die Rechnungsadresse fehlt im CSV-Export seit 12:30.", "Klicken Sie auf Stammdaten übernehmen."),
        ("I get SignatureError although max_connections is 500.", "Run fluxctl resync --force on port 6543."),
        ("Large webhooks fail with 413.", "Raise the limit with `express.json({ limit: '5mb' })`."),
        ("The debit came back with R03, CARD_NOT_ACTIVE.", "R03 means that the number is wrong."),
        ("Im Kundenportal fehlt seit Montag die Versandart.", "Wählen Sie im Kundenportal eine Versandart."),
        ("The import is refused.", "Press Consent, and raise the value under Max overtime."),
        ("Bills in yen are too small.", "Yen has no decimal places."),
        ("My transfer was declined.", "The daily limit is €5,000. Raise it under Security > Limits."),
    ],
)
def test_a_ticket_of_public_words_passes_whole(run, customer, staff):
    gated = run(customer, staff)
    assert (gated.problem, gated.solution, gated.doubtful) == (customer, staff, ())


@pytest.mark.parametrize(
    ("customer", "private"),
    [
        ("tobiah redeployed and it still fails", "tobiah"),
        ("it broke when mark tried to log in", "mark"),
        ("my sister hope cannot log in", "hope"),
        ("Laut Herrn Bauer geht es nicht.", "bauer"),
        ("backups fail on host lantern every night", "lantern"),
        ("project quiet-meadow does not build", "meadow"),
        ("our workspace is paper tiger and it is slow", "tiger"),
        ("We at Silver Birch cannot export.", "birch"),
        ("Mandant Ostwind lässt sich nicht öffnen.", "ostwind"),
        ("Seit gestern geht bei uns Nebelhorn nicht.", "nebelhorn"),
        ("Das betrifft nur die Bäckerei Korn.", "korn"),
        ("Bramble from your team said so.", "bramble"),
        ("It says error: INV-20311 was not found.", "20311"),
        ("it does not load\n\nThistle", "thistle"),
        ("chase and amber cannot log in", "amber"),
        ("the tablet that we call pumpkin is slow", "pumpkin"),
        ("Mr Field cannot log in", "field"),
        ("it shows 48213 instead", "48213"),
        ("harbor_rw cannot connect", "harbor"),
        ("my password is sunflower.", "sunflower"),
    ],
)
def test_what_the_customer_typed_is_not_published_whoever_repeats_it(run, customer, private):
    fix = f"Clear the cache. {private.upper()} then works."
    gated = run(customer, "Clear the cache.", solution=fix, wordings=[f"trouble with {private}"])
    published = [gated.problem, *gated.wordings, "" if gated.doubtful else gated.solution]
    assert private not in " ".join(published).lower()


def test_a_model_cannot_respell_a_name_or_bring_its_own(run):
    gated = run("Frau Özdemir sieht nichts.", "Leeren Sie den Cache.", problem="OEZDEMIRS and qwilfrax see nothing")
    assert gated.problem == "[name] and [private] see nothing"


def test_the_customers_things_are_replaced_in_the_fix(run):
    gated = run("Sync fails on host lantern, 10.4.0.7.", "Hi Tom, set retries=3 on lantern and reboot 10.4.0.7.")
    assert gated.solution == "Hi [name], set retries=3 on [private] and reboot [ip]."
    assert gated.doubtful == ()


def test_a_word_that_may_be_the_fix_is_held_until_it_is_known_to_be_public(run):
    ticket = ("the zentrix sync hangs", "Turn off zentrix and turn it on again.")
    held = run(*ticket)
    assert (held.problem, held.solution, held.doubtful) == ("the [private] sync hangs", ticket[1], ("zentrix",))
    passed = run(*ticket, public=uncommon_words(ticket[0]))
    assert (passed.problem, passed.solution, passed.doubtful) == (*ticket, ())


def test_a_fix_is_held_when_a_placeholder_took_the_thing_to_act_on(run):
    gated = run("The export hangs.", "Turn off reyesify in the settings.")
    assert (gated.solution, gated.doubtful) == ("Turn off [name] in the settings.", ("[name]",))


def test_what_staff_looked_up_about_the_customer_does_not_pass(run):
    gated = run("It is declined.", "Your limit is €2,500 and 118.50 is left on the Visa 4417. Raise it under Limits.")
    assert gated.solution == "Your limit is [amount] and [number] is left on the Visa [id]. Raise it under Limits."


def test_being_public_frees_no_name_id_or_secret(run):
    customer = "kevin of blueharbor has password hunter2 and order 55120938"
    gated = run(customer, "Sign in again.", public=uncommon_words(customer))
    assert gated.problem == "[name] of [company] has password [secret] and order [id]"


def test_an_address_that_only_staff_gave_is_held_unless_it_is_the_operators(run):
    ticket = ("My domain does not verify.", "Point the CNAME to edge.zentrix.io and wait.")
    assert run(*ticket).doubtful == ("edge.zentrix.io",)
    passed = run(*ticket, public={"zentrix"})
    assert (passed.solution, passed.doubtful) == (ticket[1], ())


def test_an_id_that_only_staff_wrote_is_replaced(run):
    assert run("I was charged twice.", "Void pay_7Hq20LzX under Payments.").solution == "Void [id] under Payments."


def test_the_gate_fails_when_it_cannot_ask_what_is_public(encoders):
    def broken(words):
        raise OSError

    with pytest.raises(OSError):
        gate("zentrix hangs", "Restart it.", [], Origin([], ["zentrix hangs"], []), broken, encoders)


def test_uncommon_words_are_those_that_no_list_knows():
    assert uncommon_words("The Webhook of Zentrix gave 404 for 48213, [name]. Unsubscribed!") == {
        "zentrix",
        "48213",
    }


SYLLABLES = st.lists(st.sampled_from(["zor", "qua", "vex", "blij", "thu", "okk", "yna"]), min_size=3, max_size=4).map(
    "".join
)
DIGITS = st.text("123456789", min_size=6, max_size=12).filter(lambda digits: len(set(digits)) > 2)
RANDOM = st.text(string.ascii_letters, min_size=3, max_size=8)
IDENTIFIERS = st.one_of(
    SYLLABLES,
    DIGITS,
    st.uuids().map(str),
    st.builds("{}_{}{}".format, st.sampled_from(["cus", "ord", "acct"]), RANDOM, DIGITS),
    st.builds("{}@{}.com".format, SYLLABLES, SYLLABLES),
    st.builds("{}-01.{}.net".format, SYLLABLES, SYLLABLES),
    st.builds("+44 20 {}".format, DIGITS),
)


@given(planted=IDENTIFIERS, respell=st.sampled_from([str, str.upper, str.title, "`{}`".format, "{}'s".format]))
def test_no_planted_identifier_is_published(encoders, planted, respell):
    origin = Origin(KNOWN, ["Export fails", f"It fails for {planted} only."], ["Clear the cache."])
    copy = respell(planted)
    gated = gate(f"Export fails for {copy}", f"Clear the cache of {copy}.", [copy], origin, lambda _: set(), encoders)
    published = [gated.problem, *gated.wordings, "" if gated.doubtful else gated.solution]
    assert planted.lower() not in " ".join(published).lower()
    assert gated.solution.startswith("Clear the cache of")
