// A value over time, as steps.
import { h, showTip, styled } from "./dom.js";
import { amount, roundStep } from "./format.js";

/**
 * @param {object} series
 * @param {number[]} series.values
 * @param {number} series.bucket The cycles of each value.
 * @param {number} series.cycles The length of the axis.
 * @param {string} series.unit
 * @param {number} series.height In pixels.
 * @param {number} [series.limit] It is drawn as a line.
 * @param {number} [series.reach] The scale goes at least this high.
 */
export function chart({ values, bucket, cycles, unit, height, limit, reach }) {
  const maxValue = Math.max(limit ?? 0, reach ?? 0, ...values) || 1;
  const gridStep = roundStep(maxValue / (height > 100 ? 4 : 2));
  const top = Math.ceil(maxValue / gridStep) * gridStep;
  /** @param {number} part @param {number} whole */
  const share = (part, whole) => `${(100 * Math.min(part, whole)) / whole}%`;
  /** @param {number} step @param {number} last */
  const ticks = (step, last) =>
    Array.from({ length: Math.floor(last / step + 1e-9) + 1 }, (_, i) => i * step);
  const corners = values.flatMap((value, i) =>
    [i, i + 1].map((edge) => `${share(edge * bucket, cycles)} ${share(top - value, top)}`),
  );
  const plot = h(
    "div",
    {
      className: "plot",
      role: "img",
      ariaLabel: `${unit} over time, at most ${amount(Math.max(...values))}`,
    },
    ticks(gridStep, top).map((value) =>
      styled(h("div", "level", h("span", "", amount(value))), { bottom: share(value, top) }),
    ),
    styled(h("div", "area"), {
      clipPath: `polygon(0 100%, ${corners.join()}, ${share(values.length * bucket, cycles)} 100%)`,
    }),
    limit !== undefined &&
      styled(h("div", "level limit", h("b", "", "limit")), { bottom: share(limit, top) }),
    ticks(roundStep(Math.max(1, cycles / 8)), cycles).map((time) =>
      styled(h("span", "tick", amount(time)), { left: share(time, cycles) }),
    ),
  );
  plot.onmousemove = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const i = Math.floor((((event.clientX - left) / width) * cycles) / bucket);
    const span = `from cycle ${amount(i * bucket)} to ${amount(Math.min((i + 1) * bucket, cycles))}`;
    showTip(event, i in values && `${amount(values[i])} ${unit}, ${span}`);
  };
  plot.onmouseleave = () => showTip();
  return styled(plot, { height: `${height}px` });
}
