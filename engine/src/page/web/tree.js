// A game with its variations, and the list of moves that shows it.

import { changed, other } from "cinto/board.js";
import { button, fill, html } from "cinto/dom.js";

/** @import {Men, Position, Side, Step} from "cinto/types.js" */

/** One position of a game, and the step that has led to it. */
export class Branch {
  /** @type {Branch[]} The first goes on with this line, unless that has ended. */
  children = [];
  /** @type {HTMLButtonElement | undefined} */
  button;
  ply = 0;
  /** @type {Side} */
  turn = "white";
  /** @type {Men} */
  men = new Map();

  /**
   * @param {Position} start
   * @param {Branch} [parent]
   * @param {Step} [step]
   */
  constructor(start, parent, step) {
    this.start = start;
    this.parent = parent;
    this.step = step;
    this.ply = parent ? parent.ply + 1 : 0;
    this.turn = parent ? other(parent.turn) : start.turn;
    this.men = step ? changed(step.changes, parent?.men) : changed(start.men);
    this.check = step ? step.check : start.check;
  }

  /**
   * Adds a line, and returns its positions.
   * @param {Step[]} steps
   */
  grow(steps) {
    const line = /** @type {Branch[]} */ ([]);
    for (const step of steps) {
      const parent = line.at(-1) ?? this;
      line.push(new Branch(this.start, parent, step));
      parent.children.push(line[line.length - 1]);
      step.variations?.forEach((variation) => parent.grow(variation));
    }
    return line;
  }

  /** @returns {Branch[]} From the first move to this one. */
  path() {
    const path = [];
    for (let at = /** @type {Branch} */ (this); at.parent; at = at.parent) path.push(at);
    return path.toReversed();
  }

  /** The end of the line that it is on. */
  end() {
    let at = /** @type {Branch} */ (this);
    while (at.children.length > 0) at = at.children[0];
    return at;
  }
}

/** @type {Record<string, string>} */
const SYMBOLS = { good: "!", inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {(step: Step, isNumbered?: boolean) => string} */
export const titleOf = (step, isNumbered = true) =>
  `${isNumbered ? `${step.number}\u00a0` : ""}${step.san}${step.glyphs ?? SYMBOLS[step.mark ?? ""] ?? ""}`;

export class MoveList {
  element = html("div", { id: "moves", role: "group", ariaLabel: "Moves" });

  /** @param {(branch: Branch) => unknown} onChoose */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  /** @param {Branch} root */
  draw(root) {
    fill(this.element, root.children[0] && this.#line(root.children[0], ""));
  }

  /** @param {Branch} branch */
  point(branch) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    branch.button?.setAttribute("aria-current", "step");
    this.element.scrollTop = (branch.button?.offsetTop ?? 0) - this.element.clientHeight / 2;
  }

  /** @type {(first: Branch, className: string) => HTMLElement} */
  #line = (first, className) => {
    const line = html("div", { className });
    for (let [at, isNumbered] = [first, true]; at?.step; at = at.children[0]) {
      const [branch, siblings] = [at, at.parent?.children ?? []];
      at.button = button(
        titleOf(at.step, isNumbered || at.turn === "black"),
        () => this.onChoose(branch),
        at.step.mark,
      );
      const variations = siblings[0] === at ? siblings.slice(1).map((it) => this.#line(it, "variation")) : [];
      line.append(at.button, ...variations);
      isNumbered = variations.length > 0;
    }
    return line;
  };
}
