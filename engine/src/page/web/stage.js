// The layout of every screen with a board: the players above and below it, and a panel beside it.

import { Board } from "cinto/board.js";
import { button, fill, html } from "cinto/dom.js";

/** @import {Child} from "cinto/types.js" */

export class Stage {
  board = new Board();
  above = html("div", { className: "player" });
  below = html("div", { className: "player" });
  note = html("div", { id: "note", role: "status" });
  actions = html("div", { className: "actions" });
  panel = html("div", { className: "panel" }, this.note, this.actions);
  element = html(
    "section",
    { className: "stage" },
    html("div", { className: "table" }, this.above, this.board.element, this.below),
    this.panel,
  );

  /** @param {Child[]} children */
  say(...children) {
    fill(this.note, ...children).scrollTop = 0;
  }

  /**
   * Shows these buttons. The keyboard's focus stays on one of the same name.
   * @param {Child[]} buttons
   */
  offer(...buttons) {
    const focused = this.actions.contains(document.activeElement) && document.activeElement?.textContent;
    const all = [...fill(this.actions, ...buttons).querySelectorAll("button, a")];
    const heir = focused && (all.find((it) => it.textContent === focused) ?? all[0]);
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }

  /**
   * Adds a box for typing moves, and sends an illegal move on the board the same way.
   * @param {(text: string) => unknown} send
   */
  acceptTyping(send) {
    const input = html("input", {
      ariaLabel: "Type a move",
      placeholder: "Or type a move, such as Nf3",
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: false,
      maxLength: 40,
    });
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) send(input.value);
      input.value = "";
    };
    this.board.onIllegal = send;
    this.panel.append(html("form", { onsubmit }, input));
  }
}

/**
 * Buttons for going through a game.
 * @param {Record<string, () => unknown>} actions By the key that does the same.
 */
export function stepper(actions) {
  const controls = [
    ["Home", "«", "To the start"],
    ["ArrowLeft", "‹", "Back"],
    ["ArrowRight", "›", "Forward"],
    ["End", "»", "To the end"],
    ["f", "Flip", "Flip"],
  ];
  const make = (/** @type {string[]} */ [key, text, ariaLabel]) =>
    Object.assign(button(text, actions[key]), { ariaLabel });
  return html("div", { className: "actions stepper" }, ...controls.map(make));
}
