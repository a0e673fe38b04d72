/** @import { Wording } from "../language.js" */
import { form, h, icon } from "../dom.js";

/**
 * @param {Wording} t
 * @param {(text: string) => void} send
 */
export function composerView(t, send) {
  const input = h("textarea", { rows: 1, "aria-label": t.message, enterkeyhint: "send" });
  const submit = h("button", { class: "send", "aria-label": t.send, title: t.send }, icon("send"));
  let ready = false;

  const enable = () => {
    submit.disabled = !ready || !input.value.trim();
  };
  /** @param {string} text */
  const put = (text) => {
    if (input.value !== text) input.value = text;
    input.style.height = "";
    if (text) input.style.height = `${input.scrollHeight}px`;
    enable();
  };
  const go = () => {
    if (submit.disabled) return;
    const text = input.value;
    put("");
    input.focus();
    send(text);
  };
  input.addEventListener("input", () => put(input.value));
  input.addEventListener("keydown", (event) => {
    // Enter also ends the composition of a Chinese or Japanese word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    go();
  });

  const element = form("composer", go, input, submit);
  element.part.add("composer");
  return {
    element,
    input,
    put,
    /** @type {(canSend: boolean, fresh: boolean) => void} */
    update(canSend, fresh) {
      ready = canSend;
      input.placeholder = fresh ? t.ask : t.write;
      enable();
    },
  };
}
