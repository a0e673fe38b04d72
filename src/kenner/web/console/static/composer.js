// Keeps an unsent message for as long as the tab is open, and takes suggested solutions into it.

const PREFIX = "kenner-typing:";

export function keepTyping() {
  if (document.querySelector("[data-forget]")) {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
  }
  const field = document.getElementById("typing");
  if (!(field instanceof HTMLTextAreaElement && field.form)) return;
  const kind = /** @type {RadioNodeList} */ (field.form.elements.namedItem("kind"));
  const key = PREFIX + location.pathname;
  const kept = sessionStorage.getItem(key);
  // With its kind, or a note would come back as a reply.
  if (kept) [kind.value, field.value] = JSON.parse(kept);

  const keep = () => {
    if (field.value) sessionStorage.setItem(key, JSON.stringify([kind.value, field.value]));
    else sessionStorage.removeItem(key);
  };
  field.form.addEventListener("input", keep);
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement && target.dataset.insert)) return;
    field.value = [field.value.trimEnd(), target.dataset.insert].filter(Boolean).join("\n\n");
    keep();
    document.getElementById("context")?.togglePopover(false);
    field.focus();
  });
}
