// Formats numbers and locations as the commands print them. An unknown value becomes a dash.

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const fewDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Formats a number with commas, or to three digits below 100. @param {number | null} [value] */
export function amount(value) {
  if (value === null || value === undefined || !Number.isFinite(value)) return "–";
  return (Math.abs(value) < 100 ? fewDigits : wholeNumbers).format(value);
}

/** Such as "5.3 TB/s". @param {number} value @param {string} unit */
export function scaled(value, unit) {
  const prefixes = ["", "k", "M", "G", "T"];
  const power = Math.min(Math.max(Math.floor(Math.log10(value) / 3), 0), prefixes.length - 1);
  return `${amount(value / 1000 ** power)} ${prefixes[power]}${unit}`;
}

/** Never rounds to 0% or 100% a share that is not exactly that. @param {number | null} part */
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

/** @param {Source | null | undefined} frame */
export function lineText(frame) {
  return frame ? baseName(frame.file) + (frame.line ? `:${frame.line}` : "") : "";
}

/** Turns "lds_read" into "lds read". @param {string} name */
export function withSpaces(name) {
  return name.replaceAll("_", " ");
}

/** Rounds up to 1, 2 or 5 times a power of ten. @param {number} minimum */
export function roundStep(minimum) {
  const power = 10 ** Math.floor(Math.log10(minimum));
  return power * ([1, 2, 5].find((factor) => factor * power >= minimum) ?? 10);
}
