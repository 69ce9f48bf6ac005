// The parts of forms.

import { fill, html, paragraph } from "cinto/dom.js";

/** @import {Child} from "cinto/types.js" */

const MAX_MEBIBYTES = 8;

/** @type {(name: string, control: HTMLElement, className?: string) => HTMLLabelElement} */
export const field = (name, control, className = "") =>
  html("label", { className }, html("span", {}, name), control);

/** @type {(options: string[][]) => HTMLSelectElement} Each option is its value and its text. */
export const choice = (options) =>
  html("select", {}, ...options.map(([value, text]) => html("option", { value }, text)));

/**
 * A form that shows why its action has failed.
 * @param {string} verb
 * @param {() => Promise<unknown>} action
 * @param {Child[]} fields
 */
export function form(verb, action, ...fields) {
  const [alert, submit] = [
    html("div", { role: "alert", className: "wide" }),
    html("button", { className: "primary wide" }, verb),
  ];
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    fill(alert);
    await action().catch((error) => fill(alert, paragraph(error.message)));
    submit.disabled = false;
  };
  return html("form", { className: "fields", onsubmit }, ...fields, submit, alert);
}

/**
 * A box to paste PGN into, and a file to choose or to drop on the page. A dropped one is sent at once.
 * @param {string} placeholder
 * @param {AbortSignal} signal
 */
export function pgnFields(placeholder, signal) {
  const [text, chooser] = [
    html("textarea", { rows: 5, placeholder, spellcheck: false }),
    html("input", { type: "file" }),
  ];
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    { signal },
  );
  /** @param {DragEvent} event */
  const drop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    chooser.files = event.dataTransfer.files;
    chooser.form?.requestSubmit();
  };
  addEventListener("drop", drop, { signal });
  text.oninput = () => (chooser.value = "");
  const read = () => {
    const chosen = chooser.files?.[0];
    const file = chosen ?? new Blob([text.value]);
    if (file.size > MAX_MEBIBYTES << 20)
      throw new Error(`The board takes up to ${MAX_MEBIBYTES} MiB. 'cinto annotate' takes any size.`);
    return {
      file,
      name: chosen?.name,
      packing: /\.(gz|zst|zip)$/i.exec(chosen?.name ?? "")?.[1].toLowerCase() ?? "none",
    };
  };
  return {
    fields: [field("Paste", text, "wide"), field("Or choose a file, or drop it here", chooser)],
    read,
  };
}
