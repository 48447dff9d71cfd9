// The address says what is shown and selected, so that every selection is a link.
import { index } from "./data.js";
import { h } from "./dom.js";
import { lineText, pcText } from "./format.js";

export function route() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Unless the address names one: the second of a comparison, or that with most instructions. */
export function currentDispatch() {
  const all = index.dispatches;
  const named = Number(route().get("of") ?? Number.NaN);
  if (all[named]) return named;
  if (index.comparison !== null) return 1;
  return all.indexOf(all.reduce((a, b) => (b.instruction_records > a.instruction_records ? b : a)));
}

/** @param {string} page @param {Params} params */
export function hrefTo(page, params = {}) {
  const all = { page, of: index.dispatches.length > 1 ? currentDispatch() : null, ...params };
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(all)) {
    if (value !== null && value !== undefined) query.set(name, String(value));
  }
  return `#${query.toString().replaceAll("%3A", ":").replaceAll("%2F", "/")}`;
}

/** The last address of each page of each dispatch, by the address without a selection.
 * @type {Map<string, string>} */
export const lastAddresses = new Map();
let pendingAddress = 0;

/**
 * Puts a selection into the address, with no new entry in the history. Browsers limit how often
 * that may happen, so it waits for a pause.
 * @param {string} page
 * @param {Params} params
 */
export function remember(page, params) {
  const before = location.hash;
  const after = hrefTo(page, params);
  lastAddresses.set(hrefTo(page), after);
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => {
    if (location.hash === before) history.replaceState(null, "", after);
  }, 60);
}

/** The address of a page as it was left. @param {string} page @param {Params} params */
export function hrefBackTo(page, params = {}) {
  return lastAddresses.get(hrefTo(page, params)) ?? hrefTo(page, params);
}

/** @param {string} page @param {Params} params @param {...Child} children */
export function linkTo(page, params, ...children) {
  return h("a", { href: hrefTo(page, params) }, children);
}

/** Names a scope in the timeline. @param {string[]} path It begins with the kernel. */
export function scopeParams(path) {
  return { scope: path.at(-1), within: path.slice(1, -1).join("\n") };
}

/** @param {{pc: Pc | null, instruction: string | null} | null} code @param {Params} more */
export function codeLink(code, more = {}) {
  if (!code?.pc) return null;
  const href = hrefTo("code", { pc: pcText(code.pc), ...more });
  const text = code.instruction ?? pcText(code.pc);
  return h("a", { href, className: "code", title: text }, text);
}

/** @param {Frame | null | undefined} frame @param {Params} more */
export function lineLink(frame, more = {}) {
  if (!frame) return null;
  const href = hrefTo("code", { file: frame.file, line: frame.line, ...more });
  return h("a", { href, className: "place", title: frame.file }, lineText(frame));
}
