import assert from "node:assert/strict";
import { test } from "node:test";
import { KennerError } from "kenner-react";
import { customer, mint } from "./setup.js";

const INVOICES = { message: "Show my invoices" };

test("a refused token is refreshed once, and then kept", async () => {
  const tokens = [mint({ exp: 1 }), mint()];
  const client = customer({ token: () => tokens.shift() ?? assert.fail("asked a third time") });
  assert.deepEqual(await client.memories(), []);
  assert.deepEqual(await client.preferences(), { memory_enabled: true });
});

test("a refusal carries its status and its cause", async () => {
  const error = await customer()
    .chat({ message: "x".repeat(9000) })
    .catch((cause) => cause);
  assert.ok(error instanceof KennerError);
  assert.deepEqual([error.status, error.retryable], [413, false]);
  assert.match(error.message, /limit is 8000/);
});

test("a stream is read whole however it is cut", async () => {
  /** @type {typeof fetch} */
  const byteByByte = async (...request) => {
    const response = await fetch(...request);
    const bytes = new Uint8Array(await response.arrayBuffer());
    const body = new ReadableStream({
      start(stream) {
        for (const byte of bytes) stream.enqueue(Uint8Array.of(byte));
        stream.close();
      },
    });
    return new Response(body, response);
  };
  /** @type {string[]} */
  const events = [];
  const reply = await customer({ fetch: byteByByte }).chat(INVOICES, { onProgress: ({ event }) => events.push(event) });
  assert.deepEqual(events, ["accepted", "tool"]);
  assert.equal(reply.cards[0].data.amount, "€49.00");
});

test("a fetch without streams, as React Native's, still gets the reply", async () => {
  /** @type {typeof fetch} */
  const buffered = async (...request) => Object.defineProperty(await fetch(...request), "body", { value: undefined });
  const reply = await customer({ fetch: buffered }).chat(INVOICES, { onProgress() {} });
  assert.equal(reply.cards.length, 3);
});

test("a stream that ends before its reply is a failure", async () => {
  /** @type {typeof fetch} */
  const cut = async (...request) => {
    const response = await fetch(...request);
    return new Response((await response.text()).slice(0, -10), response);
  };
  await assert.rejects(customer({ fetch: cut }).chat(INVOICES, { onProgress() {} }), { status: 0, retryable: true });
});

test("a token function that hangs runs into the time limit", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const asked = customer({ token: () => new Promise(() => {}) }).preferences();
  t.mock.timers.tick(20_000);
  await assert.rejects(asked, { timedOut: true });
});
