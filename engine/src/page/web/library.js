// A file of games: finding one, its viewer, and the report. The address holds the place, so that
// Back and a reload keep it: `GAME/PLY/TURNS`, where TURNS are the moves off the main line.

import { fill, html, link, paragraph } from "cinto/dom.js";
import { drawReport } from "cinto/report.js";
import { Viewer } from "cinto/viewer.js";

/** @import {Child, Game, Heading, Report} from "cinto/types.js" */

/**
 * @typedef {object} Source
 * @property {string} base The address of the file.
 * @property {Heading[]} headings
 * @property {(number: number) => Promise<Game>} game
 * @property {(() => Promise<Report>) | null} report
 * @property {(viewer: Viewer, number: number, moves: string[]) => unknown} extend Adds what only this
 *   kind of page can do. The moves are those of the address that the game does not have.
 * @property {Child[]} tools
 */

// A longer list is for the search box to shorten.
const LISTED = 100;

/**
 * @param {Source} source
 * @param {string[]} path
 * @param {AbortSignal} signal
 */
export async function library(source, [choice, ply, turns], signal) {
  const { base, headings } = source;
  const sound = headings.filter((it) => !it.isSkipped);
  const heading = choice ? sound.find((it) => String(it.number) === choice) : sound[0];
  const neighbour = (
    /** @type {number} */ by,
    /** @type {string} */ text,
    /** @type {string} */ ariaLabel,
  ) => {
    const next = heading && sound[sound.indexOf(heading) + by];
    return next && Object.assign(link(text, `${base}/${next.number}`), { ariaLabel });
  };
  const skipped = headings.length - sound.length;
  const bar = html(
    "nav",
    { className: "bar", ariaLabel: "This file" },
    neighbour(-1, "‹", "Previous game"),
    headings.length > 1 &&
      link(
        `${heading ? `Game ${heading.number} · ` : ""}All games${skipped ? ` (${skipped} skipped)` : ""}`,
        `${base}/games`,
      ),
    neighbour(1, "›", "Next game"),
    source.report && link("Report", `${base}/report`),
    ...source.tools,
  );
  if (choice === "report" && source.report)
    return html("div", {}, bar, drawReport(await source.report(), base));
  if (!heading) return html("div", {}, bar, finder(source));

  const viewer = new Viewer(await source.game(heading.number), signal);
  let at = viewer.main[Math.min(Number(ply) || 0, viewer.main.length - 1)] ?? viewer.root;
  const moves = turns ? turns.split(",") : [];
  for (let next; moves.length > 0 && (next = follow(at, moves[0])); moves.shift()) at = next;
  viewer.addEventListener("step", () => {
    const fork = viewer.fork().ply;
    const words = viewer.at.path().slice(fork).map(wordFor);
    const address = [base, heading.number, fork, words.join(",")].join("/").replace(/\/$/, "");
    if (!signal.aborted) history.replaceState(null, "", address);
  });
  viewer.at = at;
  await source.extend(viewer, heading.number, moves);
  viewer.goTo(viewer.at);
  // Only a list that is on the page can be scrolled.
  requestAnimationFrame(() => viewer.list.point(viewer.at));
  return html("div", {}, bar, viewer.stage.element);
}

/** @typedef {import("cinto/tree.js").Branch} Branch */

/** @type {(parent: Branch | undefined, uci: string | undefined) => Branch[]} */
const twins = (parent, uci) => parent?.children.filter((it) => it.step?.uci === uci) ?? [];

/** @type {(branch: Branch) => string} Each "+" passes over an earlier variation with the same move. */
const wordFor = (branch) =>
  branch.step?.uci + "+".repeat(twins(branch.parent, branch.step?.uci).indexOf(branch));

/** @type {(parent: Branch, word: string) => Branch | undefined} */
const follow = (parent, word) => twins(parent, word.split("+")[0])[word.split("+").length - 1];

/** @param {Source} source */
function finder({ base, headings }) {
  const [list, more] = [html("ul", { className: "list" }), html("div", { role: "status" })];
  const input = html("input", {
    type: "search",
    ariaLabel: "Find a game",
    placeholder: "Find a player, an event or a date",
  });
  const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const labels = headings.map(
    ({ number, title, isSkipped }) => `${number}. ${isSkipped ? "Skipped: " : ""}${title}`,
  );
  const keys = labels.map(plain);
  const update = () => {
    const words = plain(input.value).split(/\s+/);
    const found = [...headings.keys()].filter((index) => words.every((word) => keys[index].includes(word)));
    const item = (/** @type {number} */ index) => {
      const { number, isSkipped } = headings[index];
      return html("li", {}, isSkipped ? labels[index] : link(labels[index], `${base}/${number}`));
    };
    fill(list, ...found.slice(0, LISTED).map(item));
    const rest =
      found.length > LISTED ? `${found.length - LISTED} more. Type a name or a number, or "skipped".` : null;
    fill(more, paragraph(found.length === 0 ? "No game is found." : rest));
  };
  input.oninput = update;
  update();
  return html("article", {}, html("h1", {}, "Games"), input, list, more);
}
