"""Signs the requests that Kenner sends to the host app. Chatwoot signs its own in the same way."""

import hashlib
import hmac
import time


def signature(secret: str, timestamp: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), f"{timestamp}.".encode() + body, hashlib.sha256).hexdigest()


def signed_headers(secret: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    return {
        "Content-Type": "application/json",
        "X-Kenner-Timestamp": timestamp,
        "X-Kenner-Signature": signature(secret, timestamp, body),
    }
