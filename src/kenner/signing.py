"""Signs the requests that Kenner sends to the host app."""

import hashlib
import hmac
import time


def signed_headers(secret: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    signature = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, hashlib.sha256).hexdigest()
    return {
        "Content-Type": "application/json",
        "X-Kenner-Timestamp": timestamp,
        "X-Kenner-Signature": f"sha256={signature}",
    }
