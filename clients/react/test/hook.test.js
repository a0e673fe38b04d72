/** @import { TestContext } from "node:test" */
/** @import { Kenner, KennerClient, KennerOptions } from "kenner-react" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { useKenner } from "kenner-react";
import { createElement, StrictMode } from "react";
import { create } from "react-test-renderer";
import { asStaff, customer } from "./setup.js";

/**
 * Renders the hook where there is no DOM. `until` gives the first render that meets a condition.
 * @param {TestContext} t
 * @param {KennerClient} client
 * @param {KennerOptions} [options]
 */
function render(t, client, options) {
  /** @type {Kenner | undefined} */
  let latest;
  const Probe = (/** @type {{client: KennerClient}} */ props) => {
    latest = useKenner(props.client, options);
    return null;
  };
  const tree = (/** @type {KennerClient} */ client) =>
    createElement(StrictMode, null, createElement(Probe, { client }));
  const renderer = create(tree(client));
  t.after(() => renderer.unmount());
  return {
    change: (/** @type {KennerClient} */ other) => renderer.update(tree(other)),
    /** @param {(chat: Kenner) => unknown} holds */
    async until(holds = () => true) {
      for (const end = Date.now() + 60_000; Date.now() < end; await sleep(10))
        if (latest && holds(latest)) return latest;
      return assert.fail(`It never happened: ${JSON.stringify(latest)}`);
    },
  };
}

const roles = (/** @type {{messages: {role: string}[]}} */ { messages }) => messages.map((one) => one.role);

for (const stream of [true, false]) {
  test(`a button leads to a confirmed refund, with stream ${stream}`, async (t) => {
    const { until } = render(t, customer(), { stream });
    await (await until()).send("Show my invoices");
    let chat = await until((now) => now.messages.length === 2 && !now.busy);
    const [{ label, action }] = chat.messages[1].cards[0].buttons;
    await chat.send(label, action);
    chat = await until((now) => now.confirmation && !now.busy);
    assert.deepEqual(chat.confirmation?.arguments, { invoice_id: "INV-1003" });
    await chat.confirm(true);
    chat = await until((now) => !now.confirmation);
    assert.equal(chat.messages.at(-1)?.cards[0].data.status, "refunded");
  });
}

for (const again of /** @type {const} */ (["retry", "send"])) {
  test(`a message whose answer was lost is stored once after ${again}`, async (t) => {
    let losing = true;
    /** @type {typeof fetch} */
    const lossy = async (...request) => {
      const response = await fetch(...request);
      if (!losing) return response;
      await response.text();
      throw new TypeError("The connection was lost.");
    };
    const client = customer({ fetch: lossy });
    const { until } = render(t, client, { live: false });
    await (await until()).send("Which plan am I on?");
    const failed = await until((now) => now.error);
    assert.equal(failed.outgoing, "Which plan am I on?");
    losing = false;
    await failed[again]("Which plan am I on?");
    const chat = await until((now) => now.messages.length && !now.error);
    assert.deepEqual(roles(chat), ["customer", "agent"]);
    assert.deepEqual(roles(await client.conversation(String(chat.id))), ["customer", "agent"]);
    assert.equal((await client.conversations()).items.length, 1);
  });
}

test("a staff reply arrives by itself, and another client starts anew", async (t) => {
  const { until, change } = render(t, customer());
  await (await until()).handOff();
  const { id } = await until((now) => now.status === "waiting" && !now.busy);
  await asStaff(`/tickets/${id}/messages`, { text: "Sam here." });
  const chat = await until((now) => now.with_staff && now.conversations[0]?.with_staff);
  assert.deepEqual([chat.messages.at(-1)?.text, chat.conversations[0].last?.author], ["Sam here.", "Sam"]);
  change(customer());
  assert.deepEqual((await until((now) => now.id === null)).messages, []);
});

test("older conversations load by the page, and stay when a new one begins", async (t) => {
  const client = customer();
  for (let n = 0; n < 22; n++)
    await client.chat({ message: `Plan ${n}`, action: { tool: "current_plan", arguments: {} } });
  const { until } = render(t, client);
  await (await until((now) => now.conversations.length === 20)).loadOlder();
  await (await until((now) => now.conversations.length === 22)).send("Show my invoices");
  const { conversations, next } = await until((now) => now.conversations.length === 23);
  assert.deepEqual([conversations[0].subject, conversations[22].subject, next], ["Show my invoices", "Plan 0", null]);
});
