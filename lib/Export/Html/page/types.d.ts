// What the page reads of the parts that Report.cpp writes. The views' fields are those of their
// commands' JSON.

interface Pc {
  code_object: number;
  address: number;
}
interface Frame {
  file: string;
  line: number | null;
  function: string | null;
}
interface Cost {
  hits: number;
  cycles: number;
  issue: number;
  stall: number;
  idle: number;
}
interface Spread {
  count: number;
  min: number;
  mean: number;
  p10?: number;
  p50: number;
  p90: number;
  max: number;
}
interface Code {
  pc: Pc;
  instruction: string;
  source: Frame | null;
}
interface Finding {
  kind: string;
  severity: "warning" | "note";
  message: string;
  advice: string | null;
  engine: number | null;
  time: number | null;
}
interface Cause {
  cause: string;
  cycles: number;
  most_at: Code | null;
}
interface Survey {
  dispatch: number;
  process: string;
  target: string | null;
  waves: { seen: number; traced: number };
  pcs: { exact: number; recovered: number; unknown: number };
  instruction_records: number;
  lower_bound: boolean;
  times_are_made_up: boolean;
  kernels: { name: string | null }[];
  occupancy: { mean_waves_per_simd: number | null };
  findings: Finding[];
}
interface Summary extends Survey {
  trusted: boolean;
  total: Cost;
  simds: { count: number; cycles: number };
  clock_hz: number | null;
  causes: Cause[];
  main_loop: Loop | null;
  matrix_efficiency: number | null;
  occupancy_limit: number | null;
}
interface Advice {
  kind: string;
  page: string;
  problem: string;
  evidence: string;
  cure: string;
  most_gain: number;
  at: Code | null;
}
interface Listed extends Code, Cost {
  kind: string;
  runs: number;
  exposed: number;
  loop: Pc | null;
  target: Pc | null;
  taken: number | null;
}
interface Region {
  exposed: number;
  matrix_efficiency: number | null;
  matrix_flops_per_cycle: number | null;
  memory_bytes_per_cycle: number | null;
  lds_bytes_per_cycle: number | null;
  matrix_gaps: Cause[];
  sketch: string;
}
interface Loop extends Region {
  header: Pc;
  parent: Pc | null;
  depth: number;
  source: Frame | null;
  instructions: number;
  waves: number;
  cycles: number;
  cycles_before: number | null;
  cycles_after: number | null;
  trips: Spread | null;
  first_iteration: Spread | null;
  later_iterations: Spread | null;
}
interface Access extends Code {
  retired: number;
  candidate: number;
  stall: number;
  sole_stall: number;
  needed: boolean;
  lead: Spread | null;
  in_flight: Spread | null;
}
interface Wait extends Code {
  cycles: number;
  exposed: number;
  each: Spread | null;
  waited_for: Access[];
}
interface Barrier extends Code {
  cycles: number;
  exposed: number;
  meetings: number;
  most_waves: number;
  wait: Spread | null;
  spread: Spread | null;
  late_wave_not_traced: number;
  late_waves: { simd: number; wave_on_simd: number; meetings: number }[];
  late_wave_longest_at: (Code & { meetings: number; cycles: number })[];
}
interface Hotspot extends Cost {
  pc: Pc | null;
  instruction: string | null;
  exposed: number;
  source: Frame[];
  user_source?: Frame;
}
interface TreeNode {
  depth: number;
  name: string;
  source: Frame | null;
  pc: Pc | null;
  cycles: number;
  exposed: number;
}
interface Life {
  cycles: number;
  engine: number;
  cu: number;
  simd: number;
  slot: number;
  begin: number;
}
interface Resource {
  used: number;
  allocated: number;
  available: number;
  waves_per_simd: number;
  for_next_step: number | null;
}
interface EngineOccupancy {
  engine: number;
  waves: number;
  cycles: number;
  mean_waves_per_simd: number;
  tail_cycles: number | null;
}
interface Occupancy {
  limit: { waves_per_simd: number; resources: Record<string, Resource> } | null;
  measured: {
    cycles: number;
    mean_waves_per_simd: number | null;
    peak_waves_per_simd: number;
    engines: EngineOccupancy[];
  } | null;
  timeline: { bucket_cycles: number; waves_per_simd: number[] } | null;
  tail: { cycles: number; most_saved: number } | null;
  durations: { min: number; p50: number; p90: number; max: number; slowest: Life[] } | null;
}
interface Point {
  name: string;
  path: string[];
  depth: number;
  kind: string;
  count: number;
  values: Spread | null;
}
interface Scope extends Point {
  inclusive: number;
  self: number;
  cycles: Spread | null;
  detail: { inclusive: Cost; markers: Cost } | null;
}
interface Demand {
  actual: number;
  ideal: number;
  worst_ways?: number;
}
interface Lane {
  lane: number;
  offset: number;
  group: number | null;
}
interface Sample {
  pattern: string;
  width: number | null;
  stride: number | null;
  lanes: Lane[];
  cache_lines: Demand | null;
  bank_turns: Demand | null;
}
interface Site {
  id: number;
  location: string | null;
  space: string;
  access: string;
  instructions: number;
  active_lanes: number;
  all_lanes: number;
  widths: number[];
  pattern: string;
  sample: Sample | null;
  cache_lines: Demand | null;
  bank_turns: Demand | null;
}
interface Memory {
  hardware: { cache_line_bytes: number; lds_banks: number };
  sites: Site[];
  findings: Finding[];
}
interface SourceFile {
  file: string;
  absence: "off" | "missing" | "large" | "unproven" | "edited" | null;
  part: number | null;
}
interface Views {
  words: { title: string; sample: string; part: string; limit: string };
  summary: Summary;
  advise: { advice: Advice[] };
  annotate: { functions: { name: string; instructions: Listed[] }[] };
  loops: { loops: Loop[]; whole_kernel: Region | null };
  waits: {
    waits: Wait[];
    issue_stalls: (Code & { hits: number; stall: number; exposed: number })[];
    register_stalls: { producer: Code; consumer: Code; hits: number; cycles: number }[];
  };
  barriers: { barriers: Barrier[]; sees_part_of_groups: boolean };
  hotspots: {
    instructions: Hotspot[];
    categories: (Cost & { category: string; exposed: number })[];
    lines: (Cost & { source: Frame | null; exposed: number })[];
  };
  tree: { nodes: TreeNode[]; lines: TreeNode[] };
  occupancy: Occupancy;
  occupancy_findings: Finding[];
  counters: {
    bucket_cycles: number;
    series: { name: string; total: number; rates: number[] }[];
  } | null;
  markers: { cycles: number; scopes: Scope[]; points: Point[]; findings: Finding[] } | null;
  memory: Memory | null;
  /** Those of the last two that the summary lacks. */
  marker_warnings: Finding[];
  /** The frames of the inlined instructions that did not run. */
  inlined: { pc: Pc; source: Frame[] }[];
  sources: SourceFile[];
  timeline: { tables: number; columns: number };
}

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
  axis_notes: Finding[];
  sample_cycles: number;
  waves_left_out: number;
  engines: TimelineEngine[];
  /** An index in `engines`, a unit, a SIMD and a slot. */
  lanes: [number, number, number, number][];
  rows: { pc: Pc | null; kind: string }[];
  kernels: string[];
  names: string[];
}

interface Change {
  before: number;
  after: number;
  noise: number;
  changed: boolean;
}
interface Pair<T> {
  before: T | null;
  after: T | null;
  cycles: Change;
}
interface ComparedLoop {
  header: Pc;
  source: Frame | null;
  iterations_per_wave: number;
  matrix_efficiency: number | null;
}
interface Comparison {
  before: Survey & { waves_covered: number };
  after: Survey & { waves_covered: number };
  verdict: "unknown" | "same" | "slower" | "faster";
  differences: string[];
  dispatch_cycles: Change | null;
  dispatch_seconds: Change | null;
  wave_cycles: Change;
  causes: { cause: string; cycles: Change }[];
  loops: Pair<ComparedLoop>[];
  lines: Pair<Frame>[];
  instructions: Pair<Code>[];
}
interface Index {
  dispatches: {
    dispatch: number;
    kernel: string | null;
    instruction_records: number;
    part: number;
  }[];
  comparison: number | null;
  short_names: [string, string][];
  causes: Record<string, string>;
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
