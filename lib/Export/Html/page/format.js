// Numbers and places as text, as the commands print them. What is unknown is a dash.

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const fewDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number | null | undefined} value */
export function amount(value) {
  if (value === null || value === undefined || !Number.isFinite(value)) return "–";
  return (Math.abs(value) < 100 ? fewDigits : wholeNumbers).format(value);
}

/** It rounds to 0% or 100% only what is so. @param {number | null} part */
export function percent(part, whole = 1) {
  if (part === null || !whole) return "–";
  const share = (100 * part) / whole;
  if (share > 0 && share < 0.05) return "<0.1%";
  if (share < 100 && share >= 99.95) return ">99.9%";
  return `${share.toFixed(1)}%`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Pc | null} pc */
export function pcText(pc) {
  if (!pc) return "";
  return `${pc.code_object ? `${pc.code_object}:` : ""}0x${pc.address.toString(16)}`;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Frame | null | undefined} frame */
export function lineText(frame) {
  return frame ? baseName(frame.file) + (frame.line ? `:${frame.line}` : "") : "";
}

/** Such as "lds read". @param {string} name */
export function spaced(name) {
  return name.replaceAll("_", " ");
}

/** The least of 1, 2 or 5 times a power of ten that reaches `least`. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
