// Small functions that know nothing of traces.

/**
 * Returns a function that calls `compute` only once for each key.
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
export function memoize(compute) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}

/**
 * Returns the first index from `first` up to `end` that passes. All later ones must pass too.
 * @param {number} first
 * @param {number} end
 * @param {(i: number) => boolean} passes
 */
export function partitionPoint(first, end, passes) {
  let [low, high] = [first, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Maps `value` from one axis to another, linearly between the given points and beyond them.
 * @param {number[]} from @param {number[]} to @param {number} value
 */
export function interpolate(from, to, value) {
  const i = partitionPoint(1, from.length - 1, (point) => from[point] > value);
  const slope = (to[i] - to[i - 1]) / (from[i] - from[i - 1]);
  return to[i - 1] + (value - from[i - 1]) * slope;
}

/**
 * Drops the words and folders with which all of `texts` begin or end.
 * @param {string[]} texts
 */
export function distinctParts(texts) {
  const lists = texts.map((text) => text.split(/(?<=[/ ])/));
  /** @param {number} end */
  const isShared = (end) =>
    lists.every((list) => list.length > 1 && list.at(end) === lists[0].at(end));
  while (isShared(0)) for (const list of lists) list.shift();
  while (isShared(-1)) for (const list of lists) list.pop();
  return lists.map((list) => list.join("").replace(/[/, ]+$/, ""));
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
