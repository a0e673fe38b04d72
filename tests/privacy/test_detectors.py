from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kenner.privacy.detectors import find, scrub

SCRUBBED = {
    "Please ask Ingrid van der Velde about it.": "Please ask [name] about it.",
    "hi, my name is thandiwe and my son miles broke it": "hi, my name is [name] and my son [name] broke it",
    "Frau Koch hat angerufen. Koch wartet noch.": "Frau [name] hat angerufen. [name] wartet noch.",
    "Die Rechnung geht an die Nordlicht Bau GmbH.": "Die Rechnung geht an die [company].",
    "Write to j.doe+x@mail.example or jdoe(at)mail(dot)com.": "Write to [email] or [email].",
    "Call +49 30 901820 or (212) 555-0187.": "Call [phone] or [phone].",
    "Ship it to 12 Mill Road, Leeds LS1 4AP today.": "Ship it to [address] today.",
    "Bitte an Gartenstraße 5a, 80331 München liefern.": "Bitte an [address] liefern.",
    "It fails from 10.2.0.14 and 2001:db8::8a2e:370:7334.": "It fails from [ip] and [ip].",
    "It is db1.zorvex.internal, see https://zorvex.com/u/81.": "It is [host], see [url].",
    "Order 55120938 and invoice INV-2031-0042 for €1,204.50.": "Order [id] and invoice [id] for [amount].",
    "Our VAT number is DE123456789, born on 03.07.1984.": "Our VAT number is [tax id], born on [date].",
    "It is in /home/jdoe/app.log": "It is in /home/[name]/app.log",
}
KEPT = [
    "Call os.system or read user.email from .env.local in main.py.",
    "Upgrade to 8.0.3.0 and listen on 0.0.0.0:8080 or http://localhost:3000/health.",
    "2031-03-04 12:00:01.123 ERROR ORA-00942 ECONNRESET 0x80070005 CVE-2021-44228",
    "Run pip install --no-cache-dir with max_connections=5000, sha256 and utf-8 on x86_64.",
    "Mark the bill as paid in Okta, and I hope the page will load in PostgreSQL 15.",
    "Die Rechnungsadresse lässt sich in den Einstellungen nicht ändern, Speicherplatz 20 GB.",
    "Hi [name], mail [email] about [tax id].",
    "",
]


def test_identifying_text_is_replaced(encoders):
    assert dict(zip(SCRUBBED, scrub(list(SCRUBBED), encoders), strict=True)) == SCRUBBED


def test_code_and_ordinary_words_stay(encoders):
    assert scrub(KEPT, encoders) == KEPT


@pytest.mark.parametrize(
    "mention",
    ["ZORVEX", "zorvex_rw", "ZorvexAdmin", "myzorvexdb", "Müllers", "MUELLER", "muller", "blue-harbor", "k 7731"],
)
def test_a_known_value_goes_in_any_form(encoders, mention):
    known = ["Jan Müller", "jm@zorvex.example", "Blue Harbor", "K-7731"]
    (clean,) = scrub([f"then use {mention} again"], encoders, known)
    assert clean in {f"then use [{kind}] again" for kind in ("name", "company", "id")}


def test_known_values_do_not_take_ordinary_words_with_them(encoders):
    text = "It will reload the page on PostgreSQL 15 with the Pro plan."
    assert scrub([text], encoders, ["Will Page", "PostgreSQL 15", "Pro", "", " ", "-"]) == [text]


PIECES = [
    *"@.:/-_ \n'\"[]()+,²٣ßİ\u200b\u0301\x00",
    "Mr",
    "Anna",
    "van",
    "12",
    "Road",
    "password",
    "http://",
    "GmbH",
    "€",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join), st.text(max_size=6))
def test_any_text_gives_ordered_spans_within_it(encoders, text, known):
    (spans,) = find([text], encoders, [known])
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert all(first.end <= second.start for first, second in pairwise(spans))
