// Trying a game's mistakes again. Every legal move has been judged beforehand.

import { arrow, changed } from "cinto/board.js";
import { button, paragraph } from "cinto/dom.js";
import { titleOf } from "cinto/tree.js";

/** @import {Answer, Child, Step} from "cinto/types.js" */

/** @param {import("cinto/viewer.js").Viewer} viewer */
export function addQuiz(viewer) {
  const { stage, list, main } = viewer;
  /** @type {number[]} The plies that are asked about. */
  let plies = [];
  let [score, isFirstTry] = [0, true];

  const idle = () => {
    const all = [...main.keys()].filter((ply) => main[ply].step?.quiz);
    const own = all.filter((ply) => main[ply - 1].turn === viewer.bottom);
    const start = () => {
      [plies, score] = [own.length > 0 ? own : all, 0];
      ask(0);
    };
    list.element.hidden = false;
    stage.offer(all.length > 0 && button("Try your mistakes again", start, "primary"));
  };

  /** @param {number} index */
  const ask = (index) => {
    if (index === plies.length) {
      viewer.goTo(main[plies[index - 1]]);
      return stage.say(paragraph(`Score: ${score} of ${plies.length} at the first try.`, "good"));
    }
    viewer.bottom = main[plies[index] - 1].turn;
    viewer.goTo(main[plies[index] - 1]);
    // The list has the answers in it.
    [list.element.hidden, isFirstTry] = [true, true];
    pose(index);
  };

  /** @param {number} index */
  const pose = (index) => {
    const step = /** @type {Step} */ (main[plies[index]].step);
    const stop = button("Stop", () => viewer.goTo(viewer.at));
    const next = button(index + 1 < plies.length ? "Next" : "Finish", () => ask(index + 1), "primary");
    /** @type {(freedom: typeof viewer.freedom, ...children: Child[]) => void} */
    const show = (freedom, ...children) => {
      viewer.freedom = freedom;
      viewer.drawBoard();
      stage.say(
        paragraph(`Position ${index + 1} of ${plies.length}. Score: ${score}.`, "faint"),
        ...children,
      );
    };
    const reveal = button("Show the move", () => {
      show({ arrows: arrow(step.better, "advice") }, paragraph(step.note));
      stage.offer(next, stop);
    });
    const question = paragraph(`${titleOf(step)} was played here. Find a better move.`);
    show({ mover: viewer.at.turn, moves: step.quiz, arrows: [] }, question);
    stage.offer(reveal, stop);
    stage.board.onIllegal = () => stage.say(question, paragraph("That move is not legal."));
    stage.board.onMove = (/** @type {Answer} */ move) => {
      const after = { men: changed(move.changes, viewer.at.men), last: move, check: move.check };
      const objection =
        move.uci === step.uci ? `That is the move from the game. ${move.objection ?? ""}` : move.objection;
      if (objection) {
        const reply = move.reply ? { from: move.reply.slice(0, 2), to: move.reply.slice(2) } : null;
        isFirstTry = false;
        show({ ...after, arrows: arrow(reply, "danger") }, paragraph(`Not ${move.san}. ${objection}`));
        stage.offer(
          button("Try again", () => pose(index), "primary"),
          reveal,
          stop,
        );
      } else {
        score += Number(isFirstTry);
        show(
          { ...after, arrows: [] },
          paragraph(`Yes, ${move.san}.`, "good"),
          paragraph(`${titleOf(step)}: ${step.note}`),
        );
        stage.offer(next, stop);
      }
    };
  };
  viewer.addEventListener("step", idle);
}
