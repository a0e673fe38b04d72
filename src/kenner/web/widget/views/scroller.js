import { h } from "../dom.js";

const NEAR_THE_END = 60;
const ABOVE_A_REPLY = 12;

/** Keeps the newest content in view until the reader scrolls back. A long reply is shown from its start. */
export class Scroller {
  element;
  #following = true;
  /** @type {HTMLElement | null} */
  #reply = null;
  /** Where this last scrolled to, which tells its own scrolling from the reader's. */
  #placed = 0;

  /** @param {HTMLElement} content */
  constructor(content) {
    this.element = h("div", { class: "scroller", tabindex: 0, scroll: () => this.#scrolled() }, content);
    new ResizeObserver(() => {
      // An element that leaves the page loses its position.
      if (!this.element.isConnected) this.#following = true;
      this.follow();
    }).observe(this.element);
  }

  /** Goes on following, as far as the start of `reply`, or else to the end. @param {HTMLElement | null} [reply] */
  resume(reply = null) {
    this.#following = true;
    this.#reply = reply;
  }

  /** @param {HTMLElement} reply */
  stopAt(reply) {
    this.#reply = reply;
  }

  follow() {
    if (!this.#following) return;
    const [element, reply] = [this.element, this.#reply];
    const goal = reply?.isConnected ? reply.offsetTop - ABOVE_A_REPLY : element.scrollHeight;
    if (goal > element.scrollTop) element.scrollTop = goal;
    this.#placed = element.scrollTop;
  }

  #scrolled() {
    const { scrollHeight, scrollTop, clientHeight } = this.element;
    if (scrollTop === this.#placed) return;
    this.#following = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
    this.#reply = null;
  }
}
