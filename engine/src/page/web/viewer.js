// Stepping through one game, with its notes, arrows and graph.

import { arrow, other } from "cinto/board.js";
import { html, onKeys, paragraph } from "cinto/dom.js";
import { drawGraph } from "cinto/graph.js";
import { Stage, stepper } from "cinto/stage.js";
import { Branch, MoveList, titleOf } from "cinto/tree.js";

/** @import {Arrow, Game, Side, Step} from "cinto/types.js" */

/** @type {Record<string, string>} */
const COLOURS = { G: "advice", R: "danger", B: "inaccuracy", Y: "mistake" };

export class Viewer extends EventTarget {
  stage = new Stage();
  list = new MoveList((branch) => this.goTo(branch));
  /** @type {Partial<import("cinto/board.js").State>} What makes the board playable here, if anything does. */
  freedom = {};

  /**
   * Whenever it shows another position, it sends the event "step".
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    super();
    this.game = game;
    this.root = this.at = new Branch(game.start);
    this.main = [this.root, ...this.root.grow(game.steps)];
    const isBlacks = game.summaries[0]
      ? false
      : game.summaries[1] || (game.steps.length === 0 && game.start.turn === "black");
    /** @type {Side} */
    this.bottom = isBlacks ? "black" : "white";
    this.graph = game.chances && drawGraph(game.chances, game.steps, (ply) => this.goTo(this.main[ply]));
    const keys = {
      Home: () => this.goTo(this.root),
      ArrowLeft: () => this.goTo(this.at.parent),
      ArrowRight: () => this.goTo(this.at.children[0]),
      End: () => this.goTo(this.at.end()),
      ArrowDown: () => this.#sidestep(1),
      ArrowUp: () => this.#sidestep(-1),
      f: () => this.flip(),
    };
    onKeys(keys, signal);
    const summaries = game.summaries.map((text, side) => paragraph(text && `${game.players[side]}: ${text}`));
    this.summaries = html("div", { id: "summaries" }, paragraph(game.opening), ...summaries);
    this.stage.note.after(stepper(keys));
    this.stage.panel.append(...(this.graph ? [this.graph.element] : []), this.list.element, this.summaries);
    this.list.draw(this.root);
  }

  /** @param {Branch | undefined} branch */
  goTo(branch) {
    if (!branch) return;
    [this.at, this.freedom] = [branch, {}];
    const { step } = branch;
    const comments = (step ? [...(step.preface ?? []), ...(step.comments ?? [])] : this.game.comments).map(
      (it) => paragraph(it),
    );
    const title = html(
      "p",
      { className: "title" },
      html("strong", { className: step?.mark ?? "" }, step ? titleOf(step) : "The start"),
      step?.score,
    );
    this.stage.say(title, paragraph(step ? step.note : this.#overview()), ...comments);
    this.drawBoard();
    this.list.point(branch);
    this.graph?.point(this.fork().ply);
    this.dispatchEvent(new Event("step"));
  }

  /** The last position of the game itself on the way to the one that is shown. */
  fork() {
    return this.at.path().findLast((it) => this.main[it.ply] === it) ?? this.root;
  }

  /**
   * Follows a move, and adds it as a variation if it is new.
   * @param {Step[]} steps
   */
  play(...steps) {
    let { at } = this;
    for (const step of steps) at = at.children.find((it) => it.step?.uci === step.uci) ?? at.grow([step])[0];
    this.list.draw(this.root);
    this.goTo(at);
  }

  flip() {
    this.bottom = other(this.bottom);
    this.drawBoard();
  }

  drawBoard() {
    const { at, bottom, stage, game } = this;
    stage.board.show({
      men: at.men,
      check: at.check,
      last: at.step,
      bottom,
      arrows: this.#arrows(),
      ...this.freedom,
    });
    [stage.below.textContent, stage.above.textContent] =
      bottom === "white" ? game.players : game.players.toReversed();
  }

  #overview() {
    const { summaries, players, opening } = this.game;
    const accuracies = summaries.map((text, side) => text && `${players[side]}: ${text.split(",")[0]}.`);
    return [opening, ...accuracies].filter(Boolean).join(" ");
  }

  /** @returns {Arrow[]} */
  #arrows() {
    const { step, parent } = this.at;
    const drawn = (step?.arrows?.match(/[A-Z][a-h][1-8][a-h][1-8]/g) ?? []).map((word) => ({
      kind: COLOURS[word[0]] ?? "advice",
      from: word.slice(1, 3),
      to: word.slice(3),
    }));
    // The refutation is the variation that begins with the same move.
    const refutation =
      step?.better && parent?.children.findLast((it) => it !== this.at && it.step?.uci === step.uci);
    return [...arrow(refutation?.children[0]?.step, "danger"), ...arrow(step?.better, "advice"), ...drawn];
  }

  /** @param {number} by */
  #sidestep(by) {
    const siblings = this.at.parent?.children ?? [];
    this.goTo(siblings[siblings.indexOf(this.at) + by]);
  }
}
