// Trying ideas in a reviewed game: any legal move can be made, and the engine's best lines follow.

import { ask, unlessLeft } from "cinto/api.js";
import { button, fill, html, paragraph } from "cinto/dom.js";
import { titleOf } from "cinto/tree.js";

/** @import {Move, Step} from "cinto/types.js" */
/** @typedef {{score: string, steps: Step[]}} Line */

// Stepping quickly through a game should start no search at each move.
const REST = 120;

/**
 * @param {import("cinto/viewer.js").Viewer} viewer
 * @param {string[]} tried Moves from the position shown that had been made before a reload.
 * @param {AbortSignal} signal
 */
export async function addAnalysis(viewer, tried, signal) {
  const { stage } = viewer;
  const lines = html("div", { id: "lines", role: "group", ariaLabel: "Best lines" }, " ");
  const place = () => ({ fen: viewer.game.start.fen, moves: viewer.at.path().map((it) => it.step?.uci) });
  const complain = unlessLeft((text) => stage.say(paragraph(text, "blunder")));
  let current = new AbortController();

  /** @type {(text?: string, wanted?: AbortSignal) => Promise<Step[]>} */
  const legal = async (text, wanted = signal) => {
    const { number, moves } = await ask("moves", { place: place(), text }, { signal: wanted });
    return moves.map((/** @type {Move} */ move) => Object.assign(move, { number }));
  };
  /** @param {Line} line */
  const drawLine = ({ score, steps }) => {
    const move = (/** @type {Step} */ step, /** @type {number} */ index) =>
      button(titleOf(step, index === 0 || !step.number.endsWith("...")), () =>
        viewer.play(...steps.slice(0, index + 1)),
      );
    return html("div", {}, html("strong", {}, score), ...steps.map(move));
  };
  /** @param {AbortSignal} wanted */
  const follow = async (wanted) => {
    fill(lines, " ");
    viewer.freedom = { mover: viewer.at.turn, moves: await legal(undefined, wanted) };
    viewer.drawBoard();
    await new Promise((resolve) => setTimeout(resolve, REST));
    for (let [level, isLast] = [0, false]; !isLast; level++) {
      // oxlint-disable-next-line no-await-in-loop -- each level is shown before the next is asked for
      const answer = await ask("analyse", { place: place(), level }, { signal: wanted });
      if (answer.lines.length > 0 || answer.ending)
        fill(lines, paragraph(answer.ending), ...answer.lines.map(drawLine));
      isLast = answer.isLast;
    }
  };

  for (const uci of tried) {
    // oxlint-disable-next-line no-await-in-loop -- each move depends on the one before
    const step = (await legal()).find((it) => it.uci === uci);
    if (!step) break;
    viewer.play(step);
  }
  stage.actions.after(lines);
  stage.acceptTyping((text) => legal(text, current.signal).then(([step]) => viewer.play(step), complain));
  stage.panel.append(viewer.summaries);
  stage.board.onMove = (move) => viewer.play(/** @type {Step} */ (move));
  viewer.addEventListener("step", () => {
    current.abort();
    current = new AbortController();
    follow(AbortSignal.any([signal, current.signal])).catch(complain);
  });
}
