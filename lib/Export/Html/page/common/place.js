// Keeps the user's place: how far a page was scrolled, and what was selected in the other capture.
import { index, jsonOf, viewsOf } from "./data.js";
import { pcText } from "./format.js";
import { lineKey, listingOf } from "./listing.js";

/**
 * An element forgets how far it was scrolled when it leaves the document.
 * @param {Element} root
 * @returns {() => void} Scrolls it and everything in it back to where they are now.
 */
export function saveScrolling(root) {
  const scrolled = [root, ...root.querySelectorAll("*")]
    .map((element) => ({ element, left: element.scrollLeft, top: element.scrollTop }))
    .filter(({ left, top }) => left || top);
  return () => {
    for (const { element, left, top } of scrolled) element.scrollTo(left, top);
  };
}

/**
 * Returns what corresponds, in the other capture of a comparison, to an instruction or a line that
 * is selected in `dispatch`. An instruction that the other lacks gives way to its line.
 * @param {URLSearchParams} params
 * @param {number} dispatch
 * @returns {Promise<Params | null>}
 */
export async function counterpartOf(params, dispatch) {
  if (index.comparison === null) return null;
  /** @type {Comparison} */
  const { instructions, lines } = await jsonOf(index.comparison);
  const here = dispatch ? "after" : "before";
  const there = dispatch ? "before" : "after";
  const [pc, file] = [params.get("pc"), params.get("file")];
  const pair = instructions.find((row) => pcText(row[here]?.pc ?? null) === pc);
  if (pair?.[there]) return { pc: pcText(pair[there].pc) };
  if (params.get("page") !== "code") return null;
  const frame = file ? { file, line: Number(params.get("line")) || null } : pair?.[here]?.source;
  if (!frame) return null;
  const key = lineKey(frame);
  const paired = lines.find((row) => row[here] && lineKey(row[here]) === key)?.[there];
  const line = paired ?? (listingOf(await viewsOf(1 - dispatch)).atLine.has(key) ? frame : null);
  return line && { file: line.file, line: line.line };
}
