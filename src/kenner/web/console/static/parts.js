// What is filled in after the page has loaded: local times, and the parts that are slow to make.

import { complain, fetchPage } from "./requests.js";

const language = document.documentElement.lang;

/** @param {Element} within */
export function enhance(within) {
  for (const time of within.querySelectorAll("time[data-clock]")) {
    const moment = new Date(time.getAttribute("datetime") ?? "");
    const dateStyle = moment.toDateString() === new Date().toDateString() ? undefined : "medium";
    time.textContent = moment.toLocaleString(language, { dateStyle, timeStyle: "short" });
    time.removeAttribute("data-clock");
  }
  for (const holder of within.querySelectorAll("[data-load='']:not(details:not([open]) *)")) load(holder);
}

/**
 * Puts what the holder's link leads to in place of the link, which stays if that fails.
 * @param {Element} holder
 */
async function load(holder) {
  holder.setAttribute("data-load", "begun");
  try {
    const page = await fetchPage(holder.querySelector("a")?.href ?? "");
    holder.replaceChildren(page.getElementById("part") ?? "");
  } catch (error) {
    complain("offline", error);
  }
  holder.setAttribute("data-load", "over");
  holder.closest("details")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("toggle", ({ target }) => target instanceof HTMLDetailsElement && enhance(target), true);
