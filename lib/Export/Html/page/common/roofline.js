// FLOPs a second against FLOPs a byte, on two logarithmic axes, under the roof of a GPU's peaks.
import { h, styled, withTip } from "./dom.js";
import { amount, scaled } from "./format.js";

/**
 * @param {{name: string, intensity: number, rate: number}[]} points
 * @param {number} bandwidth The peak of device memory, in bytes a second.
 * @param {number} peak The peak FLOPs a second.
 */
export function roofline(points, bandwidth, peak) {
  const ridge = peak / bandwidth;
  /** The powers of ten that enclose the values, with some room. @param {number[]} values */
  const axis = (values) => {
    const first = Math.floor(Math.log10(Math.min(...values) / 2));
    const last = Math.ceil(Math.log10(Math.max(...values) * 2));
    return {
      ticks: Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i)),
      /** @param {number} value */
      share: (value) => (100 * (Math.log10(value) - first)) / (last - first),
    };
  };
  const across = axis([ridge, ...points.map(({ intensity }) => intensity)]);
  const up = axis([peak, across.ticks[0] * bandwidth, ...points.map(({ rate }) => rate)]);
  const roof = [
    `0 ${100 - up.share(across.ticks[0] * bandwidth)}%`,
    `${across.share(ridge)}% ${100 - up.share(peak)}%`,
    `100% ${100 - up.share(peak)}%`,
  ];
  return h(
    "div",
    { className: "plot roofline", role: "img", ariaLabel: "FLOPs a second against FLOPs a byte" },
    styled(h("div", "area"), { clipPath: `polygon(0 100%, ${roof.join()}, 100% 100%)` }),
    up.ticks.map((rate) =>
      styled(h("div", "level", h("span", "", amount(rate / 1e12))), {
        bottom: `${up.share(rate)}%`,
      }),
    ),
    across.ticks.map((intensity) =>
      styled(h("span", "tick", amount(intensity)), { left: `${across.share(intensity)}%` }),
    ),
    points.map(({ name, intensity, rate }, i) =>
      withTip(
        styled(h("b", "point", i + 1), {
          left: `${across.share(intensity)}%`,
          bottom: `${up.share(rate)}%`,
        }),
        () => `${name}: ${scaled(rate, "FLOP/s")} at ${amount(intensity)} FLOPs a byte`,
      ),
    ),
  );
}
