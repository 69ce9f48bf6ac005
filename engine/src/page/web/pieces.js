// The pieces, drawn on a square of 100 by 100.

import { svg } from "cinto/dom.js";

const BASE = "M24 89h52a3 3 0 0 0 3-3v-3a6 6 0 0 0-6-6H27a6 6 0 0 0-6 6v3a3 3 0 0 0 3 3z";

/** @type {(x: number, y: number, r: number) => string} */
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
/** @type {(x: number, y: number, width: number) => string} */
const collar = (x, y, width) => `M${x} ${y}h${width}a3.5 3.5 0 0 1 0 7h${-width}a3.5 3.5 0 0 1 0-7z`;

/** @type {Record<string, {name: string, shapes: string[], lines?: string}>} Shapes go from back to front. */
const PIECES = {
  p: {
    name: "pawn",
    shapes: ["M42 52c0 11-4 19-11 25h38c-7-6-11-14-11-25z", ball(50, 33, 13), collar(38, 45, 24)],
  },
  n: {
    name: "knight",
    shapes: [
      "M31 77c-1-14 13-19 17-32-4 3-9 4-13 6-3 3-5 7-9 7-5 0-11-4-10-9 3-8 9-14 13-22 2-3 5-5 8-6l1-11 10 9c19 1 29 20 26 58z",
    ],
    lines: `${ball(37, 33, 1.2)}M22 49l1-1M55 27c10 6 13 22 12 42`,
  },
  b: {
    name: "bishop",
    shapes: [
      "M41 63c0 6-4 10-10 14h38c-6-4-10-8-10-14z",
      "M50 19C39 28 32 37 32 46c0 6 3 10 7 13h22c4-3 7-7 7-13 0-9-7-18-18-27z",
      ball(50, 14, 5),
      collar(37, 58, 26),
    ],
    lines: "M56 33L48 46",
  },
  r: {
    name: "rook",
    shapes: ["M34 39l-3 38h38l-3-38z", "M26 16h11v9h7.5v-9h11v9H63v-9h11v17l-7 7H33l-7-7z"],
    lines: "M34 33h32M36 70h28",
  },
  q: {
    name: "queen",
    shapes: [
      "M30 77L14 31l19 22-2-32 13 29 6-34 6 34 13-29-2 32 19-22-16 46z",
      ...[
        [14, 29],
        [31, 19],
        [50, 14],
        [69, 19],
        [86, 29],
      ].map(([x, y]) => ball(x, y, 4.5)),
    ],
    lines: "M32 67q18-6 36 0",
  },
  k: {
    name: "king",
    shapes: [
      "M46.5 6h7v6h6v7h-6v12h-7V19h-6v-7h6z",
      "M50 28c-8 0-10 7-8 14l8 16 8-16c2-7 0-14-8-14z",
      "M31 77c-1-9-16-16-16-28 0-9 7-14 15-14 9 0 16 7 20 17 4-10 11-17 20-17 8 0 15 5 15 14 0 12-15 19-16 28z",
    ],
    lines: "M50 53v9M34 68q16-6 32 0",
  },
};

/** @type {(letter: string) => import("cinto/types.js").Side} */
export const sideOf = (letter) => (letter < "a" ? "white" : "black");

/** @type {(letter: string) => string} */
export const nameOf = (letter) => `${sideOf(letter)} ${PIECES[letter.toLowerCase()].name}`;

/** @param {string} letter */
export function drawPiece(letter) {
  const { shapes, lines } = PIECES[letter.toLowerCase()];
  return svg(
    "svg",
    {
      viewBox: "0 0 100 100",
      class: `piece ${sideOf(letter)}`,
      "aria-hidden": "true",
      "data-letter": letter,
    },
    ...[...shapes, BASE].map((d) => svg("path", { d })),
    lines && svg("path", { d: lines, class: "detail" }),
  );
}
