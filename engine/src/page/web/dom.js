// Making elements. Text reaches the page only as text nodes, never as markup.

/** @import {Child} from "cinto/types.js" */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children Those that are empty are left out.
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {Partial<Omit<HTMLElementTagNameMap[K], "style">>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function html(name, properties = {}, ...children) {
  return Object.assign(fill(document.createElement(name), ...children), properties);
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, String(value)));
  return fill(element, ...children);
}

/** @type {(text: string | null | undefined, className?: string) => Child} */
export const paragraph = (text, className = "") => text && html("p", { className }, text);

/** @type {(text: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = "") =>
  html("button", { type: "button", onclick, className }, text);

/** @type {(text: string, href: string, className?: string) => HTMLAnchorElement} */
export const link = (text, href, className = "") => html("a", { href, className }, text);

/**
 * Gives keys their actions, except while something is typed.
 * @param {Record<string, () => unknown>} actions
 * @param {AbortSignal} signal
 */
export function onKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  const listen = (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
    const isTaken = isTyping || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey;
    if (isTaken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
  document.addEventListener("keydown", listen, { signal });
}

/**
 * Shows a screen for each address after the `#`. The signal tells a screen that it has been left.
 * @param {HTMLElement} root
 * @param {(path: string[], signal: AbortSignal) => Promise<Node>} screen
 */
export function route(root, screen) {
  let current = new AbortController();
  const show = async () => {
    current.abort();
    const { signal } = (current = new AbortController());
    const path = location.hash.split("/").slice(1);
    const content = await screen(path, signal).catch((error) => html("p", { role: "alert" }, error.message));
    if (signal.aborted) return;
    fill(root, content);
    scrollTo(0, 0);
    root.dispatchEvent(new Event("shown"));
  };
  addEventListener("hashchange", show);
  return show();
}
