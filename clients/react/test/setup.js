// tests/clients/test_react.py starts a Kenner with the demo's tools, and runs these tests against it.
import { createHmac, randomUUID } from "node:crypto";
import { KennerClient } from "kenner-react";

const { KENNER_URL: url, KENNER_AUTH_SECRET: secret } = process.env;
if (!url || !secret) throw new Error("Run these tests with `pytest tests/clients/test_react.py`.");

/** @param {object} [claims] */
export function mint(claims) {
  const all = {
    sub: randomUUID(),
    aud: "kenner",
    exp: Math.round(Date.now() / 1000) + 600,
    scope: "billing",
    ...claims,
  };
  const body = [{ alg: "HS256" }, all].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${body}.${createHmac("sha256", String(secret)).update(body).digest("base64url")}`;
}

/** A new customer's client. @param {Partial<ConstructorParameters<typeof KennerClient>[0]>} [options] */
export const customer = (options) => new KennerClient({ url: String(url), token: mint(), ...options });

/** @type {(path: string, body: object) => Promise<Response>} */
export const asStaff = (path, body) =>
  fetch(`${url}/api${path}`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${mint({ kenner_role: "staff", name: "Sam" })}`,
      "Content-Type": "application/json",
    },
    body: JSON.stringify(body),
  });
