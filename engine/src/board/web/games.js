// A game in play. A move is drawn at once, and the server's answer then says how the game stands.

import { ask, unlessLeft } from "cinto/api.js";
import { arrow, other } from "cinto/board.js";
import { button, fill, html, link, onKeys, paragraph } from "cinto/dom.js";
import { Stage, stepper } from "cinto/stage.js";
import { Branch, MoveList } from "cinto/tree.js";

/** @import {Move, Position, Side, Step, Way} from "cinto/types.js" */

/**
 * @typedef {{text: string, danger?: Way | null, advice?: Way, star?: string}} Remark
 *
 * @typedef {object} State
 * @property {number} revision
 * @property {string[]} players
 * @property {Side | null} person With none, two people play.
 * @property {Position} start
 * @property {Step[]} steps
 * @property {Move[] | null} moves The legal ones, if a person is to move.
 * @property {boolean} owesReply
 * @property {string | null} question
 * @property {string | null} ending
 * @property {(number | null)[]} clocks In milliseconds.
 * @property {Side | null} running
 * @property {boolean} coach
 * @property {Remark[]} remarks
 */

// An answer that comes sooner after one's own move is easily overlooked.
const PAUSE = 350;

/** @type {import("cinto/main.js").Screen} */
export async function game([number], signal) {
  const id = Number(number);
  return new Table(id, await ask("game", { id, action: "look" }, { signal }), signal).stage.element;
}

class Table {
  stage = new Stage();
  list = new MoveList((branch) => this.look(branch));
  clocks = [0, 1].map(() => html("span", { role: "timer" }));
  isBusy = false;
  /** @type {string | null} A move that was typed before the last was answered. */
  waiting = null;
  heard = 0;

  /**
   * @param {number} id
   * @param {State} state
   * @param {AbortSignal} signal
   */
  constructor(id, state, signal) {
    this.id = id;
    this.state = state;
    this.signal = signal;
    this.bottom = state.person ?? "white";
    this.root = this.at = new Branch(state.start);
    const keys = {
      Home: () => this.look(this.root),
      ArrowLeft: () => this.look(this.at.parent),
      ArrowRight: () => this.look(this.at.children[0]),
      End: () => this.look(this.root.end()),
      f: () => {
        this.bottom = other(this.bottom);
        this.look(this.at);
      },
    };
    onKeys(keys, signal);
    this.stage.acceptTyping((text) => (this.isBusy ? (this.waiting = text) : this.act({ move: text })));
    this.stage.panel.append(stepper(keys), this.list.element);
    this.stage.board.onMove = (move) => this.move(move);
    const timer = setInterval(() => this.tick(), 100);
    signal.addEventListener("abort", () => clearInterval(timer));
    // Another tab may have played on.
    document.addEventListener("visibilitychange", () => document.hidden || this.act("look"), { signal });
    this.follow(state);
  }

  /** @param {Move} move */
  move(move) {
    if (this.isBusy) return;
    this.at.grow([{ ...move, number: "" }]);
    this.look(this.root.end());
    this.act({ move: move.san });
  }

  /**
   * @param {unknown} action
   * @param {number} pause The least time before the answer is shown.
   */
  async act(action, pause = 0) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.stage.element.ariaBusy = "true";
    /** @type {(it: unknown) => Promise<State>} A request that has been sent is never called off. */
    const send = (it) => ask("game", { id: this.id, revision: this.state.revision, action: it });
    const refusal = async (/** @type {Error} */ { message }) => ({
      ...(await send("look")),
      remarks: [{ text: message }],
    });
    try {
      const [state] = await Promise.all([
        send(action).catch(refusal),
        pause && new Promise((resolve) => setTimeout(resolve, pause)),
      ]);
      this.isBusy = false;
      if (!this.signal.aborted) this.follow(state);
    } catch (error) {
      // The board goes back to what is known to be saved, and the clocks stop.
      this.isBusy = false;
      this.follow({
        ...this.state,
        owesReply: false,
        running: null,
        remarks: [{ text: /** @type {Error} */ (error).message }],
      });
    }
  }

  /** @param {State} state */
  follow(state) {
    [this.state, this.heard, this.root] = [state, performance.now(), new Branch(state.start)];
    this.stage.element.ariaBusy = "false";
    this.root.grow(state.steps);
    this.list.draw(this.root);
    this.look(this.root.end());
    this.offer();
    if (state.owesReply) return void this.act("reply", state.person ? PAUSE : 0);
    if (this.waiting && state.moves) this.act({ move: this.waiting });
    this.waiting = null;
  }

  /** @param {Branch | undefined} branch */
  look(branch) {
    if (!branch) return;
    const { stage, state, bottom } = this;
    const isLatest = (this.at = branch).children.length === 0;
    const isConfirmed = branch.ply === state.steps.length;
    const [moves, remarks] = isLatest && isConfirmed ? [state.moves, state.remarks] : [null, []];
    stage.board.show({
      men: branch.men,
      check: branch.check,
      last: branch.step,
      bottom,
      mover: moves && branch.turn,
      moves: moves ?? [],
      star: remarks.find((it) => it.star)?.star,
      arrows: remarks.flatMap((it) => [...arrow(it.danger, "danger"), ...arrow(it.advice, "advice")]),
    });
    [stage.below, stage.above].forEach((line, place) => {
      const side = Number(bottom === "black") ^ place;
      fill(line, html("span", {}, state.players[side]), this.clocks[side]);
    });
    const turn = state.person ? "Your move" : `${branch.turn === "white" ? "White" : "Black"} to move`;
    const prompt = !isConfirmed
      ? null
      : (state.ending ??
        state.question ??
        (moves ? `${turn}${branch.check ? ". The king is in check" : ""}` : null));
    const status = isLatest ? prompt?.replace(/([^?])$/, "$1.") : "This is an earlier position.";
    stage.say(
      ...remarks.map((it) => paragraph(it.text)),
      status && html("p", {}, html("strong", {}, status)),
    );
    this.list.point(branch);
    this.tick();
  }

  offer() {
    const { stage, state } = this;
    /** @type {(text: string, action: unknown, className?: string) => HTMLButtonElement} */
    const doing = (text, action, className) => button(text, () => this.act(action), className);
    const review = () =>
      ask("reviewGame", { id: this.id }).then(
        (it) => (location.hash = `#/review/${it}`),
        unlessLeft((text) => stage.say(paragraph(text))),
      );
    const resign = () =>
      stage.offer(
        doing("Yes, resign", "resign", "primary"),
        button("Play on", () => this.offer()),
      );
    const coach = Object.assign(doing(`Coach: ${state.coach ? "on" : "off"}`, { coach: !state.coach }), {
      ariaPressed: String(state.coach),
    });
    const undo = doing("Take back", "undo");
    if (state.question)
      stage.offer(doing("Yes", { answer: true }, "primary"), doing("No", { answer: false }));
    else if (state.ending)
      stage.offer(button("Review this game", review, "primary"), link("New game", "#/play", "button"), undo);
    else
      stage.offer(
        doing("Hint", "hint"),
        doing("Threat", "threat"),
        undo,
        coach,
        doing("Offer a draw", "draw"),
        button("Resign", resign),
      );
  }

  tick() {
    this.state.clocks.forEach((left, side) => {
      const isRunning = this.state.running === ["white", "black"][side];
      const now = Math.max(0, (left ?? 0) - (isRunning ? performance.now() - this.heard : 0));
      const seconds = Math.ceil(now / 1000);
      const textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      Object.assign(this.clocks[side], {
        textContent,
        hidden: left === null,
        className: isRunning ? "clock running" : "clock",
      });
      // Only the server can say that the flag has fallen.
      if (left !== null && isRunning && now === 0) this.act("look");
    });
  }
}
