// The lessons: a few sentences, and a task on the board.

import { ask, unlessLeft } from "cinto/api.js";
import { arrow, changed } from "cinto/board.js";
import { button, html, link, paragraph } from "cinto/dom.js";
import { Stage } from "cinto/stage.js";

/** @import {Child, Move, Position, Way} from "cinto/types.js" */

/**
 * @typedef {{topic: string, title: string, text: string, task: string, star: string | null}
 *   & {isDone: boolean, isPointing: boolean, hasHints: boolean}} Lesson
 * @typedef {{position: Position, moves: Move[], last: Way | null, isDone: boolean, fault: string | null}} Attempt
 */

// Long enough to see one's own move before the answer to it.
const PAUSE = 250;
const LOOK = 1500;

export async function lessons() {
  /** @type {Lesson[]} */
  const all = await ask("lessons");
  const next = all.find((it) => !it.isDone);
  const item = (/** @type {Lesson} */ { topic, title, isDone }) =>
    html("li", {}, link(title, `#/learn/${topic}`), isDone && html("span", { className: "good" }, "Done"));
  const start = next
    ? link(next === all[0] ? "Start" : `Go on: ${next.title}`, `#/learn/${next.topic}`, "button primary")
    : firstGame();
  const list = html("ul", { className: "list" }, ...all.map(item));
  return html(
    "article",
    {},
    html("h1", {}, "Learn the rules"),
    html("div", { className: "actions" }, start),
    list,
  );
}

function firstGame(isNext = true) {
  const terms = { rating: 600, side: "white", start: "usual", coach: true };
  return button(
    "Play your first game",
    async () => (location.hash = `#/play/${await ask("newGame", terms)}`),
    isNext ? "primary" : "",
  );
}

/** @type {import("cinto/main.js").Screen} */
export async function lesson([topic], signal) {
  /** @type {[Lesson[], Attempt]} */
  const [all, first] = await Promise.all([ask("lessons"), ask("lesson", { topic })]);
  const index = all.findIndex((it) => it.topic === topic);
  const [{ title, text, task, star, isPointing, hasHints }, next] = [all[index], all[index + 1]];
  const stage = new Stage();
  let [now, isBusy] = [first, false];

  /** @type {(remark?: Child, more?: Partial<import("cinto/board.js").State>) => void} */
  const draw = (remark, more) => {
    const { position, moves, last, isDone, fault } = now;
    const mover = isDone || fault || isPointing ? null : "white";
    stage.board.show({
      men: changed(position.men),
      check: position.check,
      bottom: "white",
      mover,
      moves,
      last,
      star,
      ...more,
    });
    const outcome = isDone ? paragraph("Well done!", "good") : paragraph(fault, "blunder");
    const heading = html("h1", {}, `${index + 1} of ${all.length}: ${title}`);
    // What has just happened takes the place of the text, so that on a phone it needs no scrolling.
    stage.say(
      heading,
      outcome || remark || paragraph(text),
      !isDone && html("p", {}, html("strong", {}, task)),
    );
    const again = button("Start again", () => show(first), fault ? "primary" : "");
    const onward = next
      ? link(isDone ? "Next" : "Skip", `#/learn/${next.topic}`, isDone ? "button primary" : "button")
      : firstGame(isDone);
    stage.offer(
      isDone && onward,
      hasHints && mover && button("Hint", () => hint().catch(complain)),
      now !== first && again,
      !isDone && onward,
    );
  };
  const show = (/** @type {Attempt} */ attempt) => {
    now = attempt;
    draw();
    // A failed task sets itself up again, once there has been time to see why.
    const again = () => {
      now = first;
      draw(paragraph(`${attempt.fault} Try again.`, "blunder"));
    };
    if (attempt.fault) setTimeout(() => now === attempt && again(), LOOK);
  };
  const complain = unlessLeft((message) => draw(paragraph(message, "blunder")));
  const hint = async () => {
    const { lines } = await ask(
      "analyse",
      { place: { fen: now.position.fen, moves: [] }, level: 1 },
      { signal },
    );
    draw(null, { arrows: arrow(lines[0]?.steps[0], "advice") });
  };
  /** @type {(move: string, pause?: number) => Promise<void>} */
  const send = async (move, pause = 0) => {
    if (isBusy || now.isDone || now.fault) return;
    isBusy = true;
    const answer = ask("lesson", { topic, fen: now.position.fen, text: move }, { signal });
    await Promise.all([answer, new Promise((resolve) => setTimeout(resolve, pause))]).then(
      ([it]) => show(it),
      complain,
    );
    isBusy = false;
  };

  stage.note.classList.add("tall");
  stage.acceptTyping(send);
  stage.board.onSquare = (square) => isPointing && send(square);
  stage.board.onMove = (move) => {
    draw(null, {
      men: changed(move.changes, changed(now.position.men)),
      last: move,
      check: move.check,
      mover: null,
    });
    return send(move.san, hasHints ? PAUSE : 0);
  };
  draw();
  return stage.element;
}
