// The board's screens, and the way between them.

import { ask } from "cinto/api.js";
import { html, link, paragraph, route } from "cinto/dom.js";
import { drill, drills } from "cinto/drills.js";
import { game } from "cinto/games.js";
import { lesson, lessons } from "cinto/lessons.js";
import { drawPiece } from "cinto/pieces.js";
import { review, reviews } from "cinto/reviews.js";
import { gameList, setup } from "cinto/setup.js";

/** @typedef {(path: string[], signal: AbortSignal) => Promise<Node>} Screen */

/** @type {Record<string, {name: string, piece: string, about: string, all: Screen, one: Screen}>} */
const SECTIONS = {
  learn: {
    name: "Learn",
    piece: "P",
    about: "New to chess? Start here, with short lessons.",
    all: lessons,
    one: lesson,
  },
  play: {
    name: "Play",
    piece: "n",
    about: "Against Cinto at your level, or with a friend.",
    all: setup,
    one: game,
  },
  review: {
    name: "Review",
    piece: "B",
    about: "See where a game turned, and why.",
    all: reviews,
    one: review,
  },
  drill: {
    name: "Drill",
    piece: "r",
    about: "Practise your mistakes and your openings.",
    all: drills,
    one: drill,
  },
};

async function home() {
  const cards = Object.entries(SECTIONS).map(([key, { name, piece, about }]) =>
    html(
      "a",
      { href: `#/${key}` },
      drawPiece(piece),
      html("div", {}, html("strong", {}, name), paragraph(about)),
    ),
  );
  /** @type {import("cinto/setup.js").Listed[]} */
  const games = await ask("games");
  const unfinished = gameList("Go on with a game", games.filter((it) => !it.isOver).slice(0, 5));
  return html(
    "article",
    {},
    html("h1", {}, "Chess with Cinto"),
    html("div", { className: "cards" }, ...cards),
    unfinished,
  );
}

const links = [
  link("Cinto", "#/"),
  ...Object.entries(SECTIONS).map(([key, { name }]) => link(name, `#/${key}`)),
];
const main = html("main");
document.body.append(
  html("header", {}, html("nav", { className: "bar", ariaLabel: "Sections" }, ...links)),
  main,
);
route(main, ([key = "", ...path], signal) => {
  const section = Object.hasOwn(SECTIONS, key) ? SECTIONS[key] : null;
  links.forEach((it) => (it.ariaCurrent = section && it.hash === `#/${key}` ? "page" : null));
  document.title = section ? `${section.name} · Cinto` : "Cinto";
  return section ? (path[0] ? section.one : section.all)(path, signal) : home();
});
