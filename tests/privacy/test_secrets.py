import pytest
from hypothesis import given
from hypothesis import strategies as st

from kenner.privacy.secrets import mask_secrets

# Joined here, so that no secret scanner takes this file for a leak.
KEY = "sk" + "_live_4eC39HqLyjWDarjtT1zdp7dc"
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEA\n7bq2\n-----END RSA " + "PRIVATE KEY-----"
JWT = "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJlLW9mLWl0"

MASKED = {
    "my password is hunter2, please check": "my password is [secret], please check",
    "My password is sunshine.": "My password is [secret].",
    "the password for the admin account is Tr0ub4dor&3": "the password for the admin account is [secret]",
    "I changed my password to 'blue goat 9'": "I changed my password to '[secret]'",
    "log in with password Winter2031! and see": "log in with password [secret] and see",
    "passphrase: purple monkey dishwasher lamp": "passphrase: [secret]",
    "Mein Passwort lautet Sommer!2031 und geht nicht": "Mein Passwort lautet [secret] und geht nicht",
    "das Kundenkennwort ist Sonnenblume": "das Kundenkennwort ist [secret]",
    "Meine PIN ist 4821.": "Meine PIN ist [secret].",
    "cvv 123": "cvv [secret]",
    '{"password": "opensesame", "user": "x"}': '{"password": "[secret]", "user": "x"}',
    "DB_PASSWORD=swordfish ./run": "DB_PASSWORD=[secret] ./run",
    "postgres://app:s3cr@t@db:5432/main": "postgres://app:[secret]@db:5432/main",
    "Server=db;Password=abc123;Encrypt=true": "Server=db;Password=[secret];Encrypt=true",
    "mysql -u root -pletmein1 shop": "mysql -u root -p[secret] shop",
    "GET /v1/x?api_key=a81f03bc77&page=2": "GET /v1/x?api_key=[secret]&page=2",
    "Authorization: Bearer 8f3kd92mfh47sk": "Authorization: Bearer [secret]",
    "AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG/bPxRfiCY": "AWS_SECRET_ACCESS_KEY=[secret]",
    f"use {KEY} for it": "use [secret] for it",
    f"here:\n{PEM}\nthanks": "here:\n[secret]\nthanks",
    f"cookie {JWT}.": "cookie [secret].",
    "pay with 4111 1111 1111 1111 12/29": "pay with [card] 12/29",
    "3782-822463-10005": "[card]",
    "card no. 4111 1111 1111 1112": "card no. [card]",
    "4532123456789012 is my card number": "[card] is my card number",
    "Kartennummer lautet\n4532 - 1234 - 5678 - 9012": "Kartennummer lautet\n[card]",
    "4532 1234 5678 9012, exp 11/28": "[card], exp 11/28",
    "paid the invoice with 4111 1111 1111 1111": "paid the invoice with [card]",
    "login is bob / Hunter2!": "login is bob / [secret]",
    "Sommer2031 ist mein Passwort": "[secret] ist mein Passwort",
    "I tried password Zebra99 and Zebra100": "I tried password [secret] and [secret]",
    "recovery code ABCD-EFGH-1234": "recovery code [secret]",
    "OTP is 482 913": "OTP is [secret]",
    "<password>opensesame</password>": "<password>[secret]</password>",
    "BILLING_KEY=abcd1234efgh": "BILLING_KEY=[secret]",
    "Authorization: Basic dXNlcjpwYXNz": "Authorization: Basic [secret]",
    "https://ab12cd34ef56ab12@errors.example/1": "https://[secret]@errors.example/1",
    "DE89 3704 0044 0532 0130 00 bitte": "[iban] bitte",
    "to gb82west12345698765432 and back": "to [iban] and back",
}
UNTOUCHED = [
    "my password is not accepted",
    "My password is wrong. The password was changed, and the new password is expiring.",
    "token: expired",
    "reset the password on iPhone15, the password for Office365 is saved in 1Password",
    "card payment for order 1234567890123456, SIM card 8949020000123456789",
    "idempotency key 123e4567-e89b-12d3-a456-426614174000",
    "Password: required",
    "The password reset link does not work",
    "the password is 12 characters long",
    "Mein Passwort ist abgelaufen. Das Kennwort ist leider falsch. Passwort: vergessen",
    "password = os.environ['DB_PASSWORD']",
    "def login(user: str, password: str) -> Token:",
    "connect(password=password, token=access_token)",
    "postgres://user:${PASSWORD}@host/db and https://user:password@host",
    "Authorization: Bearer <token>",
    "max_tokens=4096, the token is valid for 3600s, token: RS256",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "id 123e4567-e89b-12d3-a456-426614174000",
    "order 4111111111111111, order ORD-2031-00482, at 1735128000000",
    "version 8.0.3.0, pin numpy to 1.26, pin 1.2.3",
    "AbstractSingletonProxyFactoryBeanConfiguration2 failed",
    "tests pass: 1234, the key is consistency",
    "pip install sk-learn-extensions; Basic authentication fails",
]


@pytest.mark.parametrize(("text", "masked"), MASKED.items())
def test_a_secret_is_masked_once(text, masked):
    assert mask_secrets(text) == masked
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize("text", UNTOUCHED)
def test_what_only_resembles_a_secret_stays(text):
    assert mask_secrets(text) == text


@given(st.lists(st.sampled_from([*MASKED, *UNTOUCHED, "password", "is", ":", "=", "'", "token", "x9"]), max_size=6))
def test_masking_twice_changes_nothing(parts):
    once = mask_secrets(" ".join(parts))
    assert mask_secrets(once) == once
