// The types of the timeline's part, and of the page itself. Those of the views are in schema.d.ts,
// which utils/lint.sh generates with `sqtt schema --format=report`.

interface TimelineEngine {
  engine: number;
  units: Record<string, string>;
  /** Points that relate the engine's cycles to the axis. */
  cycles: number[];
  axis: number[];
  in_full: string;
  waves_in_full: number;
  waves_cut: number;
  waves_sampled: number;
  marks_left_out: number;
  marks_cut_from: number;
}
interface TimelineTables {
  axis: "own" | "aligned" | "unaligned";
  axis_notes: Diagnostic[];
  sample_cycles: number;
  waves_left_out: number;
  engines: TimelineEngine[];
  /** An index in `engines`, a unit, a SIMD and a slot. */
  lanes: [number, number, number, number][];
  rows: { pc: Pc | null; kind: string }[];
  kernels: string[];
  names: string[];
}

interface Pair<T> {
  before: T | null;
  after: T | null;
  cycles: Change;
  for_equal_work: Change | null;
}

type Child = Node | string | number | null | undefined | false | Child[];
type Params = Record<string, string | number | null | undefined>;

/** What a tab shows. */
interface Shown {
  element: HTMLElement;
  /** Shows the selection that the address names. It is first called once the element is laid out. */
  select?(params: URLSearchParams): void;
  /** What each key does. */
  keys?: Record<string, () => void>;
}
