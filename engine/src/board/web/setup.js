// Choosing a new game, and the list of those that have been played.

import { ask } from "cinto/api.js";
import { html, link } from "cinto/dom.js";
import { choice, field, form } from "cinto/forms.js";

/** @typedef {{id: number, title: string, moves: number, isOver: boolean}} Listed */

/** @type {Record<number, string>} */
const LEVELS = {
  600: "new to chess",
  800: "beginner",
  1200: "casual player",
  1600: "club player",
  2000: "strong club player",
  2400: "master",
};

/** @type {(title: string, games: Listed[]) => HTMLElement | null} */
export const gameList = (title, games) => {
  const item = (/** @type {Listed} */ it) =>
    html(
      "li",
      {},
      link(`${it.id}. ${it.title}`, `#/play/${it.id}`),
      html("span", { className: "faint" }, `${it.isOver ? "Ended" : "Unfinished"}, move ${it.moves}`),
    );
  return games.length === 0
    ? null
    : html("section", {}, html("h2", {}, title), html("ul", { className: "list" }, ...games.map(item)));
};

export async function setup() {
  const ratings = Array.from({ length: 23 }, (_, step) => 600 + 100 * step);
  const opponent = choice([
    ...ratings.map((it) => [String(it), `Cinto, rated ${it}${it in LEVELS ? `: ${LEVELS[it]}` : ""}`]),
    ["", "A friend, at this screen"],
  ]);
  const side = choice([
    ["white", "White"],
    ["black", "Black"],
    ["", "Either"],
  ]);
  const clock = choice([
    ["", "No clock"],
    ...["1+0", "3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+20"].map((it) => {
      const [minutes, seconds] = it.split("+");
      return [it, `${minutes} min${seconds === "0" ? "" : `, plus ${seconds} s a move`}`];
    }),
  ]);
  const odds = ["pawn", "knight", "rook", "queen"];
  const start = choice([
    ["usual", "The usual position"],
    ...odds.map((it) => [it, `Odds: the opponent has no ${it === "pawn" ? "f-pawn" : it}`]),
    ["chess960", "Chess960: the pieces are shuffled"],
    ["fen", "A position of your own"],
  ]);
  const [fen, coach] = [
    html("input", { placeholder: "Paste a FEN", spellcheck: false }),
    html("input", { type: "checkbox", checked: true }),
  ];
  /** @type {string[]} */
  const names = await ask("openings");
  const openings = html("datalist", { id: "openings" }, ...names.map((value) => html("option", { value })));
  const opening = html("input", { placeholder: "Any, or such as Sicilian or B90", spellcheck: false });
  opening.setAttribute("list", openings.id);
  const openingField = field("Opening", opening, "wide");
  const [sideField, fenField] = [field("Your colour", side), field("Position", fen, "wide")];
  const choices = { opponent, side, clock, start, opening };
  Object.entries(choices).forEach(
    ([name, it]) => (it.value = sessionStorage.getItem(name) ?? (name === "opponent" ? "800" : it.value)),
  );
  const update = () => {
    [sideField.hidden, fenField.hidden] = [!opponent.value, start.value !== "fen"];
    openingField.hidden = !opponent.value || start.value !== "usual";
    Object.entries(choices).forEach(([name, it]) => sessionStorage.setItem(name, it.value));
  };
  const create = async () => {
    const special =
      start.value === "fen" ? { fen: fen.value } : odds.includes(start.value) && { odds: start.value };
    const terms = {
      rating: Number(opponent.value) || null,
      side: side.value || null,
      clock: clock.value || null,
      opening: (!openingField.hidden && opening.value.trim()) || null,
    };
    location.hash = `#/play/${await ask("newGame", { ...terms, start: special || start.value, coach: coach.checked })}`;
  };
  const fields = [
    field("Opponent", opponent),
    sideField,
    field("Clock", clock),
    field("Start from", start),
    fenField,
    openingField,
    openings,
  ];
  const coachField = html(
    "label",
    { className: "wide" },
    coach,
    " Coach: stop me after a blunder, and say why",
  );
  const element = Object.assign(form("Start the game", create, ...fields, coachField), { onchange: update });
  update();
  return html("article", {}, html("h1", {}, "New game"), element, gameList("Your games", await ask("games")));
}
