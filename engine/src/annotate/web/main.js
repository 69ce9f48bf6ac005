// The page that `annotate --html` writes. Its games are in it, as JSON.

import { html, route } from "cinto/dom.js";
import { library } from "cinto/library.js";
import { addQuiz } from "cinto/quiz.js";

/** @type {(selector: string) => any[]} */
const read = (selector) => [...document.querySelectorAll(selector)].map((it) => JSON.parse(it.textContent));

const [report] = read("script.report");
/** @type {import("cinto/library.js").Source} */
const source = {
  base: "#",
  headings: read("script.heading"),
  game: async (number) => read(`#game-${number}`)[0],
  report: report && (async () => report),
  extend: addQuiz,
  tools: [],
};
route(document.body.appendChild(html("main")), (path, signal) => library(source, path, signal));
