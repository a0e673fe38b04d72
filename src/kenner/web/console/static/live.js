// Fetches the page again and again, and replaces only those children of a `data-live` element that have changed.

import { enhance } from "./parts.js";
import { complain, fetchPage, withdraw } from "./requests.js";

const PAUSE_MS = 2000;
const HIDDEN_PAUSE_MS = 20_000;
const MESSAGES_REREAD = 10; // a rating comes after its reply
const FOCUSABLE = "a, button, select, summary, textarea";

/** @type {WeakMap<Element, string>} Each part's HTML as the server sent it. */
const sources = new WeakMap();
let latest = 0;

export function keepUpToDate() {
  if (!document.querySelector("[data-poll]")) return;
  for (const part of document.querySelectorAll("[data-live] > *")) sources.set(part, part.outerHTML);
  const current = document.querySelector("#tickets [aria-current]");
  const list = current?.closest(".scroll");
  if (current instanceof HTMLElement && list) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  const poll = async () => {
    await refresh();
    setTimeout(poll, document.hidden ? HIDDEN_PAUSE_MS : PAUSE_MS);
  };
  setTimeout(poll, PAUSE_MS);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}

export async function refresh() {
  const mine = ++latest;
  const url = new URL(location.href);
  const last = Number(document.querySelector("#messages > :last-child")?.getAttribute("data-position"));
  url.searchParams.set("after", String(Math.max((last || 0) - MESSAGES_REREAD, 0)));
  try {
    const page = await fetchPage(url);
    if (mine !== latest) return;
    withdraw("offline");
    document.title = page.title;
    for (const region of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(region.id);
      if (fresh) update(region, [...fresh.children]);
    }
  } catch (error) {
    complain("offline", error);
  }
}

/**
 * @param {Element} region
 * @param {Element[]} fresh
 */
function update(region, fresh) {
  const shown = new Map([...region.children].map((part) => [part.id || sources.get(part), part]));
  const wanted = fresh.map((part) => {
    const old = shown.get(part.id || part.outerHTML);
    if (old && (sources.get(old) === part.outerHTML || isTypedIn(old))) return old;
    sources.set(part, part.outerHTML);
    if (old) replace(old, part);
    return part;
  });
  const grows = region.getAttribute("data-live") === "grows";
  for (const old of shown.values()) {
    if (!grows && !wanted.includes(old) && !isTypedIn(old)) old.remove();
  }
  const focused = document.activeElement;
  wanted.forEach((part, n) => {
    if (!grows && region.children[n] !== part) region.insertBefore(part, region.children[n]);
    else if (!region.contains(part)) region.append(part);
    enhance(part);
  });
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * Whoever works by keyboard stays where they were.
 * @param {Element} old
 * @param {Element} part
 */
function replace(old, part) {
  /** @param {Element} within */
  const stops = (within) => [within, ...within.querySelectorAll(FOCUSABLE)];
  const place = document.activeElement ? stops(old).indexOf(document.activeElement) : -1;
  old.replaceWith(part);
  const stop = stops(part)[place];
  if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
}

/** @param {Element} part */
function isTypedIn(part) {
  return [...part.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue);
}
