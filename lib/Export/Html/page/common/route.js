// The address says what is shown and selected, so that every selection is a link.
import { index } from "./data.js";
import { h } from "./dom.js";
import { lineText, pcText } from "./format.js";

export function route() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * Returns the dispatch that the address names. The default is the second of a comparison, or else
 * the one with most instructions.
 */
export function currentDispatch() {
  const { dispatches } = index;
  const requested = Number(route().get("of") ?? Number.NaN);
  if (dispatches[requested]) return requested;
  if (index.comparison !== null) return 1;
  return dispatches.indexOf(
    dispatches.reduce((a, b) => (b.instruction_records > a.instruction_records ? b : a)),
  );
}

/** @param {string} page @param {Params} params */
export function hrefTo(page, params = {}) {
  const fields = { page, of: index.dispatches.length > 1 ? currentDispatch() : null, ...params };
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== null && value !== undefined) query.set(name, String(value));
  }
  return `#${query.toString().replaceAll("%3A", ":").replaceAll("%2F", "/")}`;
}

/**
 * The last address of each tab of each dispatch. The key is the address without a selection.
 * @type {Map<string, string>}
 */
export const lastAddresses = new Map();
let pendingAddress = 0;

/**
 * Puts a selection into the address, with no new entry in the history. Browsers limit how often
 * that may happen, so it waits for a pause.
 * @param {string} page
 * @param {Params} params
 */
export function rememberSelection(page, params) {
  const before = location.hash;
  const after = hrefTo(page, params);
  lastAddresses.set(hrefTo(page), after);
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => {
    if (location.hash === before) history.replaceState(null, "", after);
  }, 60);
}

/** Returns the address of a tab as the user left it. @param {string} page @param {Params} params */
export function hrefBackTo(page, params = {}) {
  return lastAddresses.get(hrefTo(page, params)) ?? hrefTo(page, params);
}

let isFollowingLink = false;

/** Goes to an address, and shows its selection even if that is selected already. @param {string} href */
export function follow(href) {
  isFollowingLink = true;
  if (href === location.hash) dispatchEvent(new Event("hashchange"));
  else location.assign(href);
}

/** Whether `follow` was called since this was last asked. */
export function wasLinkFollowed() {
  const result = isFollowingLink;
  isFollowingLink = false;
  return result;
}

/** @param {string} page @param {Params} params @param {...Child} children */
export function linkTo(page, params, ...children) {
  return h("a", { href: hrefTo(page, params) }, children);
}

/**
 * Returns the parameters that select a scope in the timeline.
 * @param {string[]} path It begins with the kernel.
 */
export function scopeParams(path) {
  return { scope: path.at(-1), within: path.slice(1, -1).join("\n") };
}

/** @param {{pc: Pc | null, instruction: string | null} | null} code @param {Params} extraParams */
export function codeLink(code, extraParams = {}) {
  if (!code?.pc) return null;
  const href = hrefTo("code", { pc: pcText(code.pc), ...extraParams });
  const text = code.instruction ?? pcText(code.pc);
  return h("a", { href, className: "code", title: text }, text);
}

/** @param {Source | null | undefined} frame @param {Params} extraParams */
export function lineLink(frame, extraParams = {}) {
  if (!frame) return null;
  const href = hrefTo("code", { file: frame.file, line: frame.line, ...extraParams });
  return h("a", { href, className: "place", title: frame.file }, lineText(frame));
}
