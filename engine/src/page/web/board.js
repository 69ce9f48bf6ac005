// The board. It knows no rules: it is told what to draw, and which moves are legal.

import { fill, html, svg } from "cinto/dom.js";
import { drawPiece, nameOf, sideOf } from "cinto/pieces.js";

/** @import {Arrow, Men, Move, Side, Way} from "cinto/types.js" */

/**
 * @typedef {object} State
 * @property {Men} men
 * @property {Side} bottom
 * @property {Side | null} [mover] Whose pieces can be picked up.
 * @property {Move[]} [moves]
 * @property {Way | null} [last]
 * @property {string | null} [check]
 * @property {string | null} [star]
 * @property {Arrow[]} [arrows]
 */

const FILES = "abcdefgh";
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A press that moves further than this many pixels is a drag.
const DRAG = 4;

/**
 * The men after some changes, or a whole position from none.
 * @param {string} changes
 * @param {Men} before
 */
export function changed(changes, before = new Map()) {
  const men = new Map(before);
  for (const word of changes.split(" ").filter(Boolean)) {
    if (word[2] === "-") men.delete(word.slice(0, 2));
    else men.set(word.slice(0, 2), word[2]);
  }
  return men;
}

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "white" ? "black" : "white");

/** @type {(way: Way | null | undefined, kind: string) => Arrow[]} */
export const arrow = (way, kind) => (way?.from ? [{ from: way.from, to: way.to, kind }] : []);

export class Board {
  /** @type {(move: Move) => unknown} */
  onMove = () => {};
  /** @type {(text: string) => unknown} For a move that is not among the legal ones, as in "e2e5". */
  onIllegal = () => {};
  /** @type {(square: string) => unknown} */
  onSquare = () => {};

  /** @type {State} */
  #state = { men: new Map(), bottom: "white" };
  /** @type {string | null} */
  #selected = null;
  /** @type {Map<string, SVGElement>} */
  #pieces = new Map();
  #cells = Array.from({ length: 64 }, (_, index) =>
    html("div", { role: "gridcell", tabIndex: index === 56 ? 0 : -1 }),
  );
  #layer = html("div", { className: "pieces" });
  #arrows = svg("svg", { viewBox: "0 0 8 8", class: "arrows", "aria-hidden": "true" });
  #chooser = html("div", { className: "chooser", role: "group", ariaLabel: "Promote to", hidden: true });

  constructor() {
    const row = (/** @type {number} */ y) =>
      html("div", { role: "row" }, ...this.#cells.slice(8 * y, 8 * y + 8));
    const grid = html("div", { role: "grid", ariaLabel: "The board" }, ...[0, 1, 2, 3, 4, 5, 6, 7].map(row));
    this.element = html("div", { className: "board" }, grid, this.#layer, this.#arrows, this.#chooser);
    grid.onpointerdown = (event) => event.button === 0 && this.#press(event, grid);
    // A click must not take the arrow keys away from stepping through a game.
    grid.onmousedown = (event) => event.preventDefault();
    this.#cells.forEach((cell, index) => {
      cell.onkeydown = (event) => this.#type(event, index);
      // Screen readers click with no pointer.
      cell.onclick = (event) => event.detail === 0 && this.#choose(cell.dataset.square ?? "");
    });
    this.#chooser.onclick = () => this.#closeChooser();
    this.#chooser.onkeydown = (event) => event.key === "Escape" && this.#closeChooser();
  }

  /** @param {State} state */
  show(state) {
    const { men } = this.#state;
    const isSame =
      men.size === state.men.size && [...men].every(([square, it]) => state.men.get(square) === it);
    if (!isSame || !state.mover) [this.#selected, this.#chooser.hidden] = [null, true];
    this.#state = state;
    this.#draw();
  }

  #draw() {
    const { men, last, check, star, mover, moves = [], arrows = [] } = this.#state;
    const targets = new Set(moves.filter((move) => move.from === this.#selected).map((move) => move.to));
    this.#cells.forEach((cell, index) => {
      const [x, y] = [index % 8, index >> 3];
      const square = this.#squareAt(x, y);
      const letter = men.get(square);
      const marks = {
        dark: (x + y) % 2 === 1,
        last: square === last?.from || square === last?.to,
        check: square === check,
        star: square === star,
        selected: square === this.#selected,
        target: targets.has(square),
        taken: Boolean(letter),
        movable: Boolean(letter && sideOf(letter) === mover),
      };
      cell.className = Object.entries(marks)
        .flatMap(([name, holds]) => (holds ? [name] : []))
        .join(" ");
      Object.assign(cell.dataset, { square, file: y === 7 ? square[0] : "", rank: x === 0 ? square[1] : "" });
      const words = [
        square,
        letter && nameOf(letter),
        marks.check && "in check",
        marks.target && "legal move",
      ];
      [cell.ariaLabel, cell.ariaSelected] = [words.filter(Boolean).join(", "), String(marks.selected)];
    });
    this.#placePieces();
    fill(this.#arrows, ...arrows.map((it) => this.#drawArrow(it)));
  }

  // A piece that has left one square and turned up on another keeps its element, and so glides.
  #placePieces() {
    const { men } = this.#state;
    const [old, spare] = [this.#pieces, /** @type {SVGElement[]} */ ([])];
    old.forEach((piece, square) => men.get(square) === piece.dataset.letter || spare.push(piece));
    this.#pieces = new Map();
    for (const [square, letter] of men) {
      const place = spare.findIndex((piece) => piece.dataset.letter === letter);
      const kept = old.get(square)?.dataset.letter === letter ? old.get(square) : undefined;
      const piece =
        kept ?? (place < 0 ? this.#layer.appendChild(drawPiece(letter)) : spare.splice(place, 1)[0]);
      const [x, y] = this.#cornerOf(square);
      if (!piece.classList.contains("held")) piece.style.translate = `${100 * x}% ${100 * y}%`;
      piece.dataset.on = square;
      this.#pieces.set(square, piece);
    }
    spare.forEach((piece) => piece.remove());
  }

  /** @param {Arrow} arrow */
  #drawArrow({ from, to, kind }) {
    const [[x, y], [toX, toY]] = [this.#cornerOf(from), this.#cornerOf(to)];
    const [tip, angle] = [Math.hypot(toX - x, toY - y) - 0.1, (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
    const neck = tip - 0.38;
    const points = `0.25,-0.08 ${neck},-0.08 ${neck},-0.23 ${tip},0 ${neck},0.23 ${neck},0.08 0.25,0.08`;
    const transform = `translate(${x + 0.5} ${y + 0.5}) rotate(${angle})`;
    return svg("polygon", { points, transform, class: `arrow ${kind}` });
  }

  /** @type {(x: number, y: number) => string} */
  #squareAt = (x, y) => (this.#state.bottom === "white" ? FILES[x] + (8 - y) : FILES[7 - x] + (y + 1));

  /** @param {string} square */
  #cornerOf(square) {
    const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
    return this.#state.bottom === "white" ? [file, 7 - rank] : [7 - file, rank];
  }

  /**
   * @param {PointerEvent} start
   * @param {HTMLElement} grid
   */
  #press(start, grid) {
    /** @param {PointerEvent} event */
    const placeOf = ({ clientX, clientY }) => {
      const box = grid.getBoundingClientRect();
      return [(8 * (clientX - box.left)) / box.width, (8 * (clientY - box.top)) / box.height];
    };
    /** @param {PointerEvent} event */
    const squareOf = (event) => {
      const [x, y] = placeOf(event).map(Math.floor);
      return Math.min(x, y) >= 0 && Math.max(x, y) < 8 ? this.#squareAt(x, y) : null;
    };
    const from = squareOf(start);
    const wasSelected = from === this.#selected;
    if (from && !wasSelected) this.#choose(from);
    const piece = from && from === this.#selected && this.#pieces.get(from);
    if (!piece) return;

    grid.setPointerCapture(start.pointerId);
    grid.onpointermove = (event) => {
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG)
        piece.classList.add("held");
      const [x, y] = placeOf(event).map((it) => 100 * (Math.min(8, Math.max(0, it)) - 0.5));
      if (piece.classList.contains("held")) piece.style.translate = `${x}% ${y}%`;
    };
    grid.onlostpointercapture = () => {
      grid.onpointermove = grid.onpointerup = grid.onlostpointercapture = null;
      piece.classList.remove("held");
      this.#draw();
    };
    grid.onpointerup = (event) => {
      const to = squareOf(event);
      if (this.#selected !== from) return;
      if (to && to !== from) this.#move(from, to);
      else if (wasSelected || !to) this.#selected = null;
    };
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #type(event, index) {
    if (Object.hasOwn(STEPS, event.key) && !event.altKey) {
      const [x, y] = [index % 8, index >> 3].map((it, axis) =>
        Math.min(7, Math.max(0, it + STEPS[event.key][axis])),
      );
      this.#cells.forEach((cell, place) => (cell.tabIndex = place === 8 * y + x ? 0 : -1));
      this.#cells[8 * y + x].focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#choose(this.#squareAt(index % 8, index >> 3));
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {string} square */
  #choose(square) {
    const [from, letter] = [this.#selected, this.#state.men.get(square)];
    const isOwn = letter && sideOf(letter) === this.#state.mover;
    this.onSquare(square);
    if (from && from !== square && (!isOwn || this.#matches(from, square).length > 0))
      return this.#move(from, square);
    this.#selected = isOwn && from !== square ? square : null;
    this.#draw();
  }

  /** @type {(from: string, to: string) => Move[]} In Chess960 a king's step and castling may end alike. */
  #matches = (from, to) => {
    const moves = (this.#state.moves ?? []).filter((move) => move.from === from);
    const plain = moves.filter((move) => (move.rook ?? move.to) === to);
    return plain.length > 0 ? plain : moves.filter((move) => move.to === to);
  };

  /** @type {(from: string, to: string) => void} */
  #move = (from, to) => {
    const moves = this.#matches(from, to);
    this.#selected = null;
    this.#draw();
    if (moves.length === 0) this.onIllegal(from + to);
    else if (moves.length === 1) this.onMove(moves[0]);
    else this.#openChooser(moves);
  };

  /** @param {Move[]} promotions */
  #openChooser(promotions) {
    const option = (/** @type {Move} */ move) => {
      const [letter, onclick] = [move.promotion ?? "Q", () => this.onMove(move)];
      return html("button", { type: "button", ariaLabel: nameOf(letter), onclick }, drawPiece(letter));
    };
    const rank = (/** @type {Move} */ move) => "qrbn".indexOf((move.promotion ?? "").toLowerCase());
    const options = promotions.toSorted((one, next) => rank(one) - rank(next)).map(option);
    fill(this.#chooser, ...options).hidden = false;
    // The tap that opened it must not also close it, or choose.
    this.#chooser.inert = true;
    setTimeout(() => {
      this.#chooser.inert = false;
      options[0].focus();
    }, 200);
  }

  #closeChooser() {
    this.#chooser.hidden = true;
  }
}
