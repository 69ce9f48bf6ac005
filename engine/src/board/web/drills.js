// Drills: the decks with what is due, and one card after another.

import { ask, unlessLeft } from "cinto/api.js";
import { arrow, changed } from "cinto/board.js";
import { button, html, link, paragraph } from "cinto/dom.js";
import { choice, field, form, pgnFields } from "cinto/forms.js";
import { Stage } from "cinto/stage.js";

/** @import {Child, Move, Position, Way} from "cinto/types.js" */

/**
 * @typedef {{id: number | null, title: string, size: number, due: number, new: number, next?: string}} Deck
 * @typedef {{position: Position, moves: Move[], last: Way | null, played: string | null}} Card
 * @typedef {{serial: number, card: Card | null, size: number, answered: number, atFirstTry: number}} Question
 * @typedef {{isRight: boolean, comesBack: boolean, played: Move | null, answers: Move[], next: Question}
 *   & {objection: string | null, danger: Way | null, note: string | null, warning: string | null}} Verdict
 */

/** @type {string[]} What was left out of the repertoire that has just been added. */
let remarks = [];

/** @type {import("cinto/main.js").Screen} */
export async function drills(_, signal) {
  /** @param {Deck} deck */
  const item = (deck) => {
    const today =
      deck.due + deck.new > 0 ? `${deck.due} due today, ${deck.new} new` : `Nothing due before ${deck.next}`;
    const state = html(
      "span",
      { className: "faint" },
      deck.size > 0 ? today : deck.id === null && "None yet",
    );
    return html(
      "li",
      {},
      deck.size > 0 ? link(deck.title, `#/drill/${deck.id ?? "mistakes"}`) : deck.title,
      state,
    );
  };
  const { fields, read } = pgnFields("Your openings in PGN, such as 1. e4 e5 (1... c5 2. c3) 2. Nf3", signal);
  const [name, side] = [
    html("input", { maxLength: 100 }),
    choice([
      ["white", "White"],
      ["black", "Black"],
    ]),
  ];
  const create = async () => {
    const { file, name: fileName, packing } = read();
    [, remarks] = await ask(
      "newRepertoire",
      { name: name.value.trim() || fileName || "Repertoire", side: side.value, packing },
      { file },
    );
    dispatchEvent(new Event("hashchange"));
  };
  return html(
    "article",
    {},
    html("h1", {}, "Drill"),
    paragraph("A position that you miss comes back soon. One that you know comes back less and less often."),
    html("ul", { className: "list" }, ...(await ask("decks")).map(item)),
    ...remarks.splice(0).map((it) => paragraph(it, "blunder")),
    html("h2", {}, "Add a repertoire"),
    form("Add", create, field("Name", name), field("You play", side), ...fields),
  );
}

/** @type {import("cinto/main.js").Screen} */
export async function drill([deck], signal) {
  const stage = new Stage();
  /** @type {Question} */
  let question = await ask("startDrill", { deck: deck === "mistakes" ? null : Number(deck) }, { signal });
  let isOpen = true;

  /** @type {(more: Partial<import("cinto/board.js").State>, ...children: Child[]) => void} */
  const draw = (more, ...children) => {
    const { card, answered, size } = question;
    if (card)
      stage.board.show({
        men: changed(card.position.men),
        check: card.position.check,
        bottom: card.position.turn,
        last: card.last,
        ...more,
      });
    stage.above.textContent = `${answered} of ${size} done`;
    stage.say(...children);
  };
  /** @type {(move: Move) => Partial<import("cinto/board.js").State>} */
  const after = (move) => ({
    men: changed(move.changes, changed(question.card?.position.men ?? "")),
    last: move,
    check: move.check,
  });

  /** @type {(remark?: Child, star?: string) => void} */
  const pose = (remark, star) => {
    const { card, size, atFirstTry } = question;
    isOpen = Boolean(card);
    if (!card) {
      draw({}, paragraph(`That is all for today: ${atFirstTry} of ${size} at the first try.`, "good"));
      return stage.offer(link("All drills", "#/drill", "button primary"));
    }
    const mover = card.position.turn;
    const task = card.played
      ? `${card.played} was played here. Find a better move for ${mover}.`
      : `What do you play here as ${mover}?`;
    draw({ mover, moves: card.moves, star }, html("p", {}, html("strong", {}, task)), remark);
    const hint = () => turn("hint").then((it) => pose(paragraph(it.text), it.star), complain);
    stage.offer(
      button("Hint", hint),
      button("Show the move", () => answer("skip")),
    );
  };
  const turn = (/** @type {unknown} */ it) => ask("drill", { serial: question.serial, turn: it }, { signal });
  const complain = unlessLeft((text) => pose(paragraph(text, "blunder")));

  /** @param {Verdict} verdict */
  const judge = ({ isRight, comesBack, played, answers, objection, danger, note, warning, next }) => {
    const best = answers.map((it) => it.san).join(" or ");
    const arrows = isRight
      ? []
      : [...arrow(danger, "danger"), ...answers.flatMap((it) => arrow(it, "advice"))];
    draw(
      { ...(played && after(played)), arrows },
      isRight
        ? paragraph(`Right: ${played?.san}.`, "good")
        : paragraph(played && `Not ${played.san}. ${objection}`, "blunder"),
      paragraph(`${isRight ? "" : `The answer is ${best}. `}${comesBack ? "This one will come back." : ""}`),
      paragraph(note && `${question.card?.played}: ${note}`),
      paragraph(warning, "blunder"),
    );
    const onward = () => {
      question = next;
      pose();
    };
    stage.offer(button("Next", onward, "primary"));
  };
  const answer = (/** @type {unknown} */ it) => {
    if (!isOpen) return;
    isOpen = false;
    turn(it).then(judge, complain);
  };

  stage.note.classList.add("tall");
  stage.acceptTyping((text) => answer({ move: text }));
  stage.board.onMove = (move) => {
    draw(after(move));
    answer({ move: move.san });
  };
  pose();
  return stage.element;
}
