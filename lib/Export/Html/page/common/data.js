// Unpacks the parts that the file holds, each when it is first needed.
import { distinctParts, memoize } from "./algorithms.js";

/** @param {number} part */
export async function bytesOf(part) {
  const packed = atob(document.getElementById(`part-${part}`)?.textContent ?? "");
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  const reader = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(reader).arrayBuffer());
}

/** @param {number} part */
export async function textOf(part) {
  return new TextDecoder().decode(await bytesOf(part));
}

export const jsonOf = memoize(async (/** @type {number} */ part) => JSON.parse(await textOf(part)));

export const linesOf = memoize(async (/** @type {number} */ part) =>
  (await textOf(part)).replace(/\r?\n$/, "").split(/\r?\n/),
);

/** @type {Index} */
export const index = await jsonOf(Number(document.body.dataset.index));

const shortNames = new Map(index.short_names.map(([name, short]) => [name, short]));

/**
 * Shortens a function's name for a label, keeping what tells it from others.
 * @param {string} name
 */
export function shortName(name) {
  return shortNames.get(name) ?? name;
}

export const sideNames = ["Before", "After"];

/** Names a dispatch so that no other of the report has the same name. @param {number} i */
export function dispatchLabel(i) {
  const { dispatch, kernel } = index.dispatches[i];
  const isCompared = index.comparison !== null;
  const alike = index.dispatches.filter((other) => isCompared || other.dispatch === dispatch);
  const paths = alike.map((other) => other.title.replace(/^Dispatch \d+(,| of) /, ""));
  const origin =
    new Set(paths).size > 1
      ? distinctParts(paths)[alike.indexOf(index.dispatches[i])]
      : alike.some((other) => other.dispatch !== dispatch) && `dispatch ${dispatch}`;
  if (isCompared) return origin ? `${sideNames[i]}: ${origin}` : sideNames[i];
  return `Dispatch ${dispatch}${origin ? ` (${origin})` : ""}: ${shortName(kernel ?? "no wave")}`;
}

/** @param {number} dispatch @returns {Promise<Views>} */
export function viewsOf(dispatch) {
  return jsonOf(index.dispatches[dispatch].part);
}
