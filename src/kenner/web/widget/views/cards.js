/** @import { Action, Card } from "../core/types.js" */
/** @import { Child } from "../dom.js" */
/** @import { Wording } from "../language.js" */
import { button, h, link } from "../dom.js";
import { formCard, labelOf } from "./forms.js";

const DEEPEST = 4;

/** @type {(card: Card, t: Wording, send: (text: string, action?: Action | null) => void) => HTMLElement} */
export function cardView(card, t, send) {
  if (card.type === "form" && card.action) return formCard(card, card.action, t, send);
  const rest = Object.entries(card.data).filter(([, value]) => value !== card.title);
  const buttons = card.buttons.map(({ label, url, action }) =>
    url ? link(url, "button", label) : button("button sends", () => send(label, action), label),
  );
  if (card.type === "offer")
    return h("div", { class: "offer", part: "offer", role: "group", "aria-label": card.title }, buttons);
  return h(
    "div",
    { class: "card", part: "card" },
    card.title && h("p", "card-title", card.title),
    fields(Object.fromEntries(rest), t),
    buttons.length > 0 && h("div", "row", buttons),
  );
}

/** Names and values, as they are. @type {(record: object, t: Wording, depth?: number) => Child} */
export function fields(record, t, depth = 0) {
  const rows = Object.entries(record).map(([name, value]) =>
    h("div", {}, h("dt", {}, labelOf(name)), h("dd", {}, shown(value, t, depth + 1))),
  );
  return rows.length > 0 && h("dl", {}, rows);
}

/** @type {(value: unknown, t: Wording, depth: number) => Child} */
function shown(value, t, depth) {
  if (value === null || value === "") return "–";
  if (typeof value === "boolean") return value ? t.yes : t.no;
  if (typeof value === "string" && /^https?:\/\/\S+$/.test(value)) return link(value, "", value);
  if (typeof value !== "object") return String(value);
  if (depth > DEEPEST) return JSON.stringify(value);
  if (!Array.isArray(value)) return fields(value, t, depth);
  const items = value.map((one) => h("li", {}, shown(one, t, depth + 1)));
  return items.length ? h("ul", {}, items) : "–";
}
