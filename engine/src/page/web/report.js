// The report on many games.

import { html, link } from "cinto/dom.js";

/** @import {Place, Report, Row} from "cinto/types.js" */

/**
 * @param {Report} report
 * @param {string} base The address that a game's number is added to.
 */
export function drawReport({ title, tables }, base) {
  /** @param {Place[]} places */
  const positions = (places) => {
    const list = html(
      "details",
      {},
      html("summary", {}, `${places.length} position${places.length > 1 ? "s" : ""}`),
    );
    // There may be thousands, so they are made when they are wanted.
    const open = () =>
      places.forEach(({ game, ply, label }) => list.append(link(label, `${base}/${game}/${ply}`)));
    list.addEventListener("toggle", open, { once: true });
    return list;
  };
  /** @param {Row} row */
  const drawRow = ({ cells: [name, ...rest], bar, places }) => {
    const cells = rest.map((text) => html("td", {}, text));
    if (bar !== null) cells.at(-1)?.append(html("meter", { max: 100, value: bar, ariaHidden: "true" }));
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, name, places.length > 0 && positions(places)),
      ...cells,
    );
  };
  const sections = tables.flatMap((table) => [
    html("h2", {}, table.title),
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, ...table.columns.map((name) => html("th", { scope: "col" }, name)))),
      html("tbody", {}, ...table.rows.map(drawRow)),
    ),
  ]);
  return html("article", { id: "report" }, html("h1", {}, title), ...sections);
}
