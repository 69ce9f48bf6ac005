"use strict";

// Text from the games reaches the page only as text nodes, never as markup.

const MARKS = { 1: ["good", "!"], 6: ["inaccuracy", "?!"], 2: ["mistake", "?"], 4: ["blunder", "??"] };
// The selector after the pawn keeps it from being drawn as an emoji.
const FIGURES = { p: "♟\ufe0e", n: "♞", b: "♝", r: "♜", q: "♛", k: "♚" };

const byId = (id) => document.getElementById(id);
const games = [...document.querySelectorAll("script.game")].map((script) => JSON.parse(script.textContent));

let game = games[0];
// How many moves have been made.
let ply = 0;
let isFlipped = false;
// While mistakes are tried again: the one in hand, the square that is picked, and what to say.
let quiz = null;

function html(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function svg(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

const markOf = (move) => MARKS[move.glyph] ?? ["", ""];
const titleOf = (move) => `${move.number} ${move.san}${markOf(move)[1]}`;
const nameOf = ({ name, rating }) => (rating ? `${name} (${rating})` : name);

// The corner of a square, which counts from a1.
function corner(square) {
  const [file, rank] = [square % 8, square >> 3];
  return isFlipped ? [7 - file, rank] : [file, 7 - rank];
}

function piecesOf(fen) {
  const ranks = fen.split(" ")[0].replace(/\d/g, (count) => " ".repeat(count)).split("/");
  return [...ranks.reverse().join("")];
}

function arrow([from, to], className) {
  const [[x, y], [toX, toY]] = [corner(from), corner(to)];
  const [tip, angle] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  const neck = tip - 0.4;
  const points = `0.2,-0.07 ${neck},-0.07 ${neck},-0.22 ${tip},0 ${neck},0.22 ${neck},0.07 0.2,0.07`;
  const transform = `translate(${x + 0.5} ${y + 0.5}) rotate(${angle})`;
  return svg("polygon", { points, transform, class: `arrow ${className}` });
}

const shownFen = () => (ply > 0 ? game.moves[ply - 1].fen : game.start);

function drawBoard() {
  const last = game.moves[ply - 1];
  const touched = quiz?.from == null ? (last?.squares?.slice(0, 2) ?? []) : [quiz.from];
  const shapes = piecesOf(shownFen()).flatMap((letter, square) => {
    const [x, y] = corner(square);
    const tile = (className) => svg("rect", { x, y, width: 1, height: 1, class: className });
    const label = (dx, dy, text) => svg("text", { x: x + dx, y: y + dy, class: "label" }, text);
    const figure = FIGURES[letter.toLowerCase()];
    const look = `piece ${letter < "a" ? "white" : "black"}`;
    return [
      tile((x + y) % 2 ? "dark" : "light"),
      touched.includes(square) && tile("touched"),
      x === 0 && label(0.04, 0.2, (square >> 3) + 1),
      y === 7 && label(0.85, 0.95, "abcdefgh"[square % 8]),
      figure && svg("text", { x: x + 0.5, y: y + 0.8, class: look, "data-square": square }, figure),
    ];
  });
  const judged = quiz ? quiz.isSolved && game.moves[ply] : last;
  if (judged?.squares) shapes.push(arrow(judged.squares, markOf(judged)[0] || "played"));
  if (judged?.better) shapes.push(arrow(judged.better.squares, "better"));
  byId("board").replaceChildren(...shapes.filter(Boolean));
  byId("top-player").textContent = nameOf(game.players[isFlipped ? 0 : 1]);
  byId("bottom-player").textContent = nameOf(game.players[isFlipped ? 1 : 0]);
}

function drawGraph() {
  const xOf = (index) => (1000 * index) / Math.max(game.moves.length, 1);
  let chance = 50;
  const heights = [50, ...game.moves.map((move) => 100 - (chance = move.white ?? chance))];
  const line = (x1, y1, x2, y2, className) => svg("line", { x1, y1, x2, y2, class: className });
  const dot = (move, index) => {
    const [x, y] = [xOf(index + 1), heights[index + 1]];
    return move.glyph ? [line(x, y, x, y, `dot ${markOf(move)[0]}`)] : [];
  };
  byId("graph").replaceChildren(
    svg("polygon", { points: `0,100 ${heights.map((y, index) => `${xOf(index)},${y}`).join(" ")} 1000,100` }),
    line(0, 50, 1000, 50, ""),
    line(xOf(ply), 0, xOf(ply), 100, "cursor"),
    ...game.moves.flatMap(dot),
  );
}

function drawNote() {
  const move = game.moves[ply - 1];
  // Commands such as a clock's are for programs.
  const comments = (move ?? game).comments.map((text) => text.replace(/\[%[^\]]*\]/g, "").trim());
  let lines = [html("strong", "The start"), ...comments.map((text) => html("p", text))];
  if (quiz) {
    lines = [html("p", quiz.message)];
  } else if (move) {
    lines[0] = html("p", titleOf(move) + (move.eval ? `\u2003${move.eval}` : ""), markOf(move)[0]);
    lines.splice(1, 0, html("p", move.note ?? ""));
  }
  byId("note").replaceChildren(...lines);
}

// Those of the side at the bottom, or else of the other one.
function mistakes() {
  const all = [...game.moves.keys()].filter((index) => game.moves[index].better);
  const own = all.filter((index) => game.moves[index].side === Number(isFlipped));
  return own.length > 0 ? own : all;
}

function draw() {
  drawBoard();
  drawGraph();
  drawNote();
  const list = byId("moves");
  [...list.children].forEach((button, index) => (button.ariaCurrent = index === ply - 1 ? "step" : null));
  list.scrollTop = (list.children[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  byId("retry").textContent = quiz ? "Stop" : "Try your mistakes again";
  byId("retry").disabled = mistakes().length === 0;
  byId("reveal").hidden = !quiz || quiz.isSolved;
  byId("next").hidden = !quiz;
}

function goTo(target) {
  [ply, quiz] = [Math.max(0, Math.min(target, game.moves.length)), null];
  draw();
}

function showGame(index) {
  game = games[index];
  isFlipped = !game.players[0].summary && Boolean(game.players[1].summary);
  const button = (move, index) => {
    const text = move.side === 0 || index === 0 ? titleOf(move) : move.san + markOf(move)[1];
    return Object.assign(html("button", text, markOf(move)[0]), { onclick: () => goTo(index + 1) });
  };
  byId("moves").replaceChildren(...game.moves.map(button));
  const judged = game.players.filter((player) => player.summary);
  byId("summaries").replaceChildren(...judged.map(({ name, summary }) => html("p", `${name}: ${summary}.`)));
  goTo(0);
}

// Asks about the first mistake from this move on, or ends the quiz.
function ask(from) {
  const all = mistakes();
  const index = all.find((index) => index >= from);
  if (index === undefined) return goTo(ply + 1);
  const place = `${all.indexOf(index) + 1} of ${all.length}`;
  const message = `${place}: ${titleOf(game.moves[index])} was played here. Click a piece and a square to do better.`;
  [ply, isFlipped, quiz] = [index, game.moves[index].side === 1, { from: null, isSolved: false, message }];
  draw();
}

function solve(praise) {
  Object.assign(quiz, { from: null, isSolved: true, message: `${praise} ${game.moves[ply].note}` });
  draw();
}

function pick(square) {
  const { squares, better } = game.moves[ply];
  const fits = ([from, ...ends]) => from === quiz.from && ends.includes(square);
  if (fits(better.squares)) return solve(`Yes, ${better.san}.`);
  if (fits(squares)) quiz.message = "That is the move from the game. Try another.";
  else if (better.legal.some(fits)) quiz.message = "Cinto prefers another move. Try again.";
  quiz.from = better.legal.some(([from]) => from === square) ? square : null;
  draw();
}

// Where a click falls in an element, from 0 to 1 across and down.
function placeOf(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

function flip() {
  isFlipped = !isFlipped;
  draw();
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(ply - 1),
  forward: () => goTo(ply + 1),
  last: () => goTo(Infinity),
  flip,
  retry: () => (quiz ? goTo(ply) : ask(0)),
  reveal: () => solve(""),
  next: () => ask(ply + 1),
  graph: (event) => goTo(Math.round(placeOf(event)[0] * game.moves.length)),
  board: (event) => {
    const [x, y] = placeOf(event).map((share) => Math.min(7, Math.floor(8 * share)));
    if (!quiz) goTo(ply + (x < 4 ? -1 : 1));
    else if (!quiz.isSolved) pick(isFlipped ? 8 * y + 7 - x : 8 * (7 - y) + x);
  },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip" };

if (games.length === 0) {
  document.querySelector("main").replaceChildren(html("p", "No game could be annotated."));
} else {
  Object.entries(actions).forEach(([id, action]) => byId(id).addEventListener("click", action));
  document.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[KEYS[event.key]]();
  });
  games.forEach(({ players, result, event, date }, index) => {
    const title = [`${players.map(nameOf).join(" – ")} ${result}`, event, date].filter(Boolean).join(", ");
    byId("games").append(html("option", `${index + 1}. ${title}`));
  });
  byId("games").addEventListener("change", (event) => showGame(event.target.selectedIndex));
  showGame(0);
}
