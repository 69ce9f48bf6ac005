// Reviewing: taking a file, annotating it while it is looked at, and downloading it.

import { addAnalysis } from "cinto/analysis.js";
import { ask, send, unlessLeft } from "cinto/api.js";
import { button, fill, html, link } from "cinto/dom.js";
import { field, form, pgnFields } from "cinto/forms.js";
import { library } from "cinto/library.js";

/** @typedef {{games: number, gamesLeft: number, next: number | null, plies: number, pliesLeft: number}} Progress */

const POLL = 400;

/** @type {import("cinto/main.js").Screen} */
export async function reviews(_, signal) {
  const { fields, read } = pgnFields(
    "Games in PGN, as Lichess and other programs export them, or a position in FEN",
    signal,
  );
  const player = html("input", { placeholder: "For a report on many games", maxLength: 100 });
  const create = async () => {
    const { file, packing } = read();
    location.hash = `#/review/${await ask("newReview", { player: player.value, packing }, { file })}`;
  };
  /** @type {{id: number, title: string}[]} */
  const earlier = await ask("reviews");
  const list = html(
    "ul",
    { className: "list" },
    ...earlier.map((it) => html("li", {}, link(it.title, `#/review/${it.id}`))),
  );
  const element = form("Review", create, ...fields, field("Your name in the games, if you like", player));
  return html(
    "article",
    {},
    html("h1", {}, "Review games"),
    element,
    earlier.length > 0 && html("h2", {}, "Earlier reviews"),
    list,
  );
}

/** Annotates a file's games for as long as any of its screens is shown. */
class Job extends EventTarget {
  element = html("div", { className: "progress", role: "status" });
  stopper = new AbortController();

  /**
   * It sends the event "progress" whenever that has changed.
   * @param {number} id
   * @param {Progress} progress
   */
  constructor(id, progress) {
    super();
    this.id = id;
    this.progress = progress;
    this.show(progress);
    const { signal } = this.stopper;
    const fail = unlessLeft((text) => {
      this.stopper.abort();
      fill(this.element, text).hidden = false;
    });
    addEventListener("hashchange", () => location.hash.split("/")[2] === String(id) || this.stopper.abort(), {
      signal,
    });
    this.repeat("annotate", 0).catch(fail);
    this.repeat("progress", POLL).catch(fail);
  }

  /** @type {(request: string, pause: number) => Promise<void>} */
  async repeat(request, pause) {
    const { gamesLeft } = this.progress;
    if (gamesLeft === 0) return;
    /** @type {Progress} */
    const progress = await ask(request, { id: this.id }, { signal: this.stopper.signal });
    if (progress.gamesLeft <= this.progress.gamesLeft) this.show(progress);
    // If no game was done, Cinto is busy with another page's.
    await new Promise((resolve) => setTimeout(resolve, progress.gamesLeft < gamesLeft ? pause : POLL));
    return this.repeat(request, pause);
  }

  /** @param {Progress} progress */
  show(progress) {
    const { games, gamesLeft, plies, pliesLeft } = (this.progress = progress);
    const bar = html("progress", { max: plies || 1, value: plies - pliesLeft, ariaLabel: "Progress" });
    const text = games > 1 ? `Annotating game ${games - gamesLeft + 1} of ${games}` : "Annotating";
    if (this.element.firstChild?.textContent === text) this.element.lastChild?.replaceWith(bar);
    else fill(this.element, text, bar);
    this.element.hidden = gamesLeft === 0;
    this.dispatchEvent(new Event("progress"));
  }
}

/** @type {Job | undefined} */
let job;

/** @type {import("cinto/main.js").Screen} */
export async function review([number, ...path], signal) {
  const id = Number(number);
  const [{ headings, hasReport }, progress] = await Promise.all(
    ["review", "progress"].map((it) => ask(it, { id }, { signal })),
  );
  const isRunning = job?.id === id && !job.stopper.signal.aborted && job.progress.gamesLeft > 0;
  const work = (job = job && isRunning ? job : new Job(id, progress));
  /** @type {(isDue: () => boolean) => void} Shows the screen again, at the same place, once it is due. */
  const refreshWhen = (isDue) =>
    work.addEventListener("progress", () => isDue() && dispatchEvent(new Event("hashchange")), { signal });
  const download = async () => {
    const href = URL.createObjectURL(await (await send("download", { id })).blob());
    html("a", { href, download: "annotated.pgn" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const report = () => {
    if (progress.gamesLeft > 0) refreshWhen(() => work.progress.gamesLeft === 0);
    return ask("report", { id }, { signal });
  };
  /** @type {import("cinto/library.js").Source["extend"]} */
  const extend = (viewer, shown, tried) => {
    const isWaiting = () => (work.progress.next ?? Infinity) <= shown;
    if ((progress.next ?? Infinity) <= shown) refreshWhen(() => !isWaiting());
    if (!isWaiting() && (progress.next ?? Infinity) <= shown) setTimeout(() => work.show(work.progress));
    const mistakes = viewer.main.filter((it) => it.step?.better);
    const onward = () => viewer.goTo(mistakes.find((it) => it.ply > viewer.fork().ply) ?? mistakes[0]);
    viewer.stage.offer(
      ...(mistakes.length > 0
        ? [
            button("Next mistake", onward, "primary"),
            link("Drill your mistakes", "#/drill/mistakes", "button"),
          ]
        : []),
    );
    return addAnalysis(viewer, tried, signal);
  };
  const source = {
    base: `#/review/${id}`,
    headings,
    game: (/** @type {number} */ it) => ask("reviewedGame", { id, number: it }, { signal }),
    report: hasReport ? report : null,
    extend,
    tools: [
      Object.assign(button("Download", download), { title: "Download the games with their notes" }),
      work.element,
    ],
  };
  return library(source, path, signal);
}
