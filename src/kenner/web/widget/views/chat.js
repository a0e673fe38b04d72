/** @import { KennerError } from "../core/errors.js" */
/** @import { Thread } from "../core/thread.js" */
/** @import { Confirmation, Message } from "../core/types.js" */
/** @import { Context } from "./panel.js" */
import { hasEnded } from "../core/session.js";
import { arrange, button, h, icon, slot } from "../dom.js";
import { fill, REPEATED } from "../language.js";
import { fields } from "./cards.js";
import { composerView } from "./composer.js";
import { avatar, messageView, ownBubble, replyBubble } from "./message.js";

const NEAR_THE_END = 60;

/** The screen of one conversation. */
export class ChatView {
  #context;
  #thread;
  #composer;
  #log;
  #scroller;
  #footer = h("div", "footer");
  /** @type {Map<string, ReturnType<typeof messageView>>} */
  #messages = new Map();
  #slots = { hello: slot(), own: slot(), reply: slot(), fault: slot(), status: slot(), chips: slot(), ask: slot() };
  /** Whether new content is scrolled to, which stops once the reader has scrolled back. */
  #following = true;
  element;

  /**
   * @param {Context} context
   * @param {Thread} thread
   */
  constructor(context, thread) {
    this.#context = context;
    this.#thread = thread;
    this.#composer = composerView(context.t, context.send);
    // Not live: a streamed reply would be read out again with every word. Whole replies are announced.
    this.#log = h("div", { class: "log", role: "log", "aria-live": "off", "aria-label": context.t.messages });
    this.#scroller = h("div", { class: "scroller", tabindex: 0, scroll: () => this.#scrolled() }, this.#log);
    this.element = h("div", "screen", this.#scroller, this.#footer);
    new ResizeObserver(() => this.#follow()).observe(this.#scroller);
  }

  get hasDraft() {
    return Boolean(this.#composer.input.value);
  }

  focus() {
    this.#composer.input.focus({ preventScroll: true });
  }

  update() {
    const { t } = this.#context;
    const { state } = this.#thread;
    const { messages, outgoing, streamed, busy, error, confirmation } = state;
    const slots = this.#slots;
    const fresh = !state.id && !outgoing;
    const note = hasEnded(state) ? t.ended : state.status === "waiting" && t.waitsForTeam;
    const chips = busy || error || confirmation ? [] : this.#chips();
    const height = this.#log.scrollHeight;
    if (outgoing && busy && !streamed) this.#following = true;
    this.element.classList.toggle("blocked", busy || Boolean(outgoing));
    arrange(this.#log, [
      slots.hello(fresh, () => h("div", "hello", avatar(), h("p", "title", t.hello), h("p", {}, t.disclosure))),
      ...this.#messageElements(messages),
      slots.own(outgoing, () => h("div", "message customer outgoing", ownBubble(String(outgoing)))),
      slots.reply(streamed || busy, () => (streamed ? h("div", "message", replyBubble(streamed, t)) : this.#dots())),
      slots.fault(error, () => error && this.#fault(error)),
      slots.status(!outgoing && note, () => h("p", "note", icon(hasEnded(state) ? "check" : "person"), note)),
      slots.chips(chips.map(([label]) => label).join("\n"), () => this.#chipRow(chips)),
    ]);
    const asking = slots.ask(!busy && !error && confirmation?.id, () => confirmation && this.#dialog(confirmation));
    const opens = asking instanceof HTMLElement && !asking.isConnected;
    arrange(this.#footer, [asking, this.#composer.element]);
    this.#composer.update(!busy && !outgoing, fresh);
    // The dialog takes the focus, and not its button: a second Enter must not approve anything.
    if (opens && this.element.matches(":focus-within") && !this.#composer.input.value) asking.focus();
    if (height !== this.#log.scrollHeight || busy) this.#follow();
  }

  /** @param {Message[]} messages */
  #messageElements(messages) {
    const known = this.#messages;
    this.#messages = new Map();
    return messages.map((message) => {
      const view = known.get(message.id) ?? messageView(message, this.#context);
      view.update(message);
      this.#messages.set(message.id, view);
      return view.element;
    });
  }

  /** @returns {[string, () => unknown][]} */
  #chips() {
    const { t, send } = this.#context;
    const thread = this.#thread;
    const { id, status, with_staff, messages, suggestions } = thread.state;
    if (hasEnded(thread.state)) return [[t.new, () => this.#context.show("chat", null)]];
    const offered = (id ? suggestions : t.starters).filter((text) => !REPEATED.includes(text));
    /** @type {[string, () => unknown][]} */
    const chips = status === "waiting" ? [] : offered.map((text) => [text, () => send(text)]);
    const last = messages.at(-1);
    if (status === "open" && last && last.role !== "customer") chips.push([t.solved, () => thread.close()]);
    if (status === "open" && !with_staff) chips.push([t.person, () => thread.handOff(t.person)]);
    return chips;
  }

  /** @param {[string, () => unknown][]} chips */
  #chipRow(chips) {
    return h(
      "div",
      "chips",
      chips.map(([label, act]) => this.#button("chip", label, act)),
    );
  }

  #dots() {
    const { t } = this.#context;
    const dots = h("div", { class: "bubble dots", role: "img", "aria-label": t.waiting }, h("i"), h("i"), h("i"));
    return h("div", "message", dots, h("p", "slow", t.slow));
  }

  /** @param {KennerError} error */
  #fault(error) {
    const { t } = this.#context;
    const thread = this.#thread;
    const { outgoing } = thread.state;
    const giveUp = () => {
      if (thread.state.outgoing) this.#composer.put(`${thread.state.outgoing}\n${this.#composer.input.value}`.trim());
      thread.dismiss();
    };
    return h(
      "div",
      "failure",
      h("p", { role: "alert" }, t.explain(error)),
      error.retryable && this.#button("link", t.retry, () => thread.retry()),
      this.#button("link", outgoing ? t.editMessage : t.dismiss, giveUp),
    );
  }

  /** @param {Confirmation} confirmation */
  #dialog({ summary, arguments: values, expires_at }) {
    const { t } = this.#context;
    const answer = (/** @type {boolean} */ approve) => () => this.#thread.confirm(approve);
    return h(
      "div",
      {
        class: "approval",
        role: "alertdialog",
        tabindex: -1,
        "aria-label": t.confirmTitle,
        "aria-describedby": "action",
      },
      h("p", "eyebrow", icon("shield"), t.confirmTitle),
      h("div", { id: "action", tabindex: 0 }, h("p", "card-title", summary), fields(values, t)),
      h("small", {}, fill(t.confirmUntil, t.when(expires_at))),
      h(
        "div",
        "row",
        this.#button("button", t.cancel, answer(false)),
        this.#button("button primary", t.confirm, answer(true)),
      ),
    );
  }

  /** A button that goes away when pressed, and so passes its focus on. @type {(kind: string, label: string, act: () => unknown) => HTMLElement} */
  #button(kind, label, act) {
    const press = () => {
      this.#following = true;
      // On a phone the field would bring up the keyboard.
      if (matchMedia("(pointer: coarse)").matches) this.#scroller.focus({ preventScroll: true });
      else this.focus();
      act();
    };
    return button(kind, press, label);
  }

  #scrolled() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    this.#following = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
  }

  #follow() {
    if (this.#following) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }
}
