// White's winning chances through a game.

import { svg } from "cinto/dom.js";

/**
 * @param {number[]} chances
 * @param {import("cinto/types.js").Step[]} steps
 * @param {(ply: number) => unknown} onChoose
 */
export function drawGraph(chances, steps, onChoose) {
  const xOf = (/** @type {number} */ ply) => (1000 * ply) / Math.max(steps.length, 1);
  /** @type {(x1: number, y1: number, x2: number, y2: number, name: string) => SVGElement} */
  const line = (x1, y1, x2, y2, name) => svg("line", { x1, y1, x2, y2, class: name });
  const points = chances.map((chance, ply) => [xOf(ply), 100 - chance]);
  const dots = steps.map(({ mark }, index) => {
    const [x, y] = points[index + 1];
    return mark && line(x, y, x, y, `dot ${mark}`);
  });
  const cursor = line(0, 0, 0, 100, "cursor");
  const element = svg(
    "svg",
    {
      id: "graph",
      viewBox: "0 0 1000 100",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "White's winning chances",
    },
    svg("polygon", { points: `0,100 ${points.join(" ")} 1000,100` }),
    line(0, 50, 1000, 50, ""),
    cursor,
    ...dots,
  );
  element.onclick = (event) => {
    const box = element.getBoundingClientRect();
    onChoose(Math.round((steps.length * (event.clientX - box.left)) / box.width));
  };
  return {
    element,
    point: (/** @type {number} */ ply) => cursor.setAttribute("transform", `translate(${xOf(ply)})`),
  };
}
