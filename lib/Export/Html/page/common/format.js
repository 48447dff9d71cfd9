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

/**
 * Rounds as the commands do. Unlike `toFixed`, they round an exact tie to the even digit.
 * @param {number} value @param {number} digits
 */
export function fixed(value, digits) {
  const isTie = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  const scale = 10 ** digits;
  return (isTie ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(digits);
}

/**
 * Formats a fraction, or a part of a whole. A part is never rounded to 0% or 100%.
 * @param {number | null} part @param {number} [whole]
 */
export function percent(part, whole) {
  if (part === null || whole === 0 || !Number.isFinite(part)) return "–";
  if (whole === undefined) return `${fixed(100 * part, 1)}%`;
  if (part === 0 || part === whole) return part ? "100%" : "0%";
  const share = (100 * part) / whole;
  if (share < 0.05) return "<0.1%";
  return `${fixed(part < whole ? Math.min(share, 99.9) : share, 1)}%`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "2nd". @param {number} number */
export function ordinal(number) {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!isTeen && ["", "st", "nd", "rd"][number % 10]) || "th"}`;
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
