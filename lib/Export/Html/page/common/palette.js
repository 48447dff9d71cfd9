// Okabe and Ito's colours, which stay apart under every common colour blindness. Nothing is told
// by colour alone: each has a label or a tip too.
import { memoize } from "./algorithms.js";

const hue = {
  green: "#009e73",
  sky: "#56b4e9",
  blue: "#0072b2",
  orange: "#e69f00",
  red: "#d55e00",
  purple: "#cc79a7",
  yellow: "#f0e442",
  grey: "#8d949e",
};

/**
 * The classes of instructions. `kinds` lists the instruction kinds and trace categories in each.
 */
export const classes = [
  { name: "matrix", colour: hue.green, kinds: ["matrix"] },
  { name: "vector", colour: hue.sky, kinds: ["vector", "valu"] },
  { name: "scalar, other", colour: hue.grey, kinds: [] },
  { name: "LDS", colour: hue.orange, kinds: ["lds_read", "lds_write", "lds"] },
  {
    name: "memory",
    colour: hue.blue,
    kinds: ["load", "store", "scalar_load", "vmem", "flat", "smem"],
  },
  { name: "scratch", colour: hue.yellow, kinds: ["scratch"] },
  { name: "wait", colour: hue.red, kinds: ["wait", "immed"] },
  { name: "barrier", colour: hue.purple, kinds: ["barrier"] },
];

/** @param {string} kind */
export function classOf(kind) {
  return classes.find(({ kinds }) => kinds.some((member) => member === kind)) ?? classes[2];
}

export const stateColours = {
  issue: hue.green,
  stall: hue.yellow,
  wait: hue.red,
  barrier: hue.purple,
  idle: hue.grey,
};

/** @param {string} cause */
export function causeColour(cause) {
  if (/_wait$|^immed$/.test(cause)) return stateColours.wait;
  if (/_queue$|^stall$|^scratch$/.test(cause)) return hue.orange;
  if (/^(idle|no_wave|wave_end|unknown|ramp)$/.test(cause)) return stateColours.idle;
  if (cause === "barrier") return stateColours.barrier;
  return cause === "matrix" ? hue.green : hue.sky;
}

const pale = ["#9ecae8", "#f3cd7a", "#8fd5c0", "#e5b9d2", "#f5ee9b", "#eeb088", "#c3c9d1"];

/** A pale colour, on which black text can be read. @param {number} number */
export function paleColour(number) {
  return pale[number % pale.length];
}

/** Gives each name of a scope one colour, for all pages. */
export const scopeColoursOf = memoize((/** @type {Views} */ views) => {
  const numbers = new Map();
  /** @param {string} name */
  const colourOf = (name) => {
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    return paleColour(numbers.get(name));
  };
  for (const { name } of views.markers.scopes) colourOf(name);
  return colourOf;
});

/** @param {string} colour */
export function inkOn(colour) {
  return colour === hue.blue ? "#fff" : "#000";
}

/** Looks up a colour of the style sheet in the current theme. @param {string} name */
export function themeColour(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const colour = getComputedStyle(probe).color;
  probe.remove();
  return colour;
}
