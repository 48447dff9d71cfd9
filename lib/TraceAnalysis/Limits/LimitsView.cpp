//===- LimitsView.cpp - How near is the kernel to the peaks? --------------===//

#include "TraceAnalysis/Markers/Scopes.h"
#include "TraceAnalysis/Replay/InFlight.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// The dispatch, a loop or a scope.
struct Region : RegionLimits {
  StringRef Kind;
  std::string Name;
  /// The header of a loop.
  Pc Header;
  /// Its part of the SIMDs' cycles.
  double Share = 1;
};
} // namespace

static void addLoops(const Limits &Peaks, std::vector<Region> &Regions) {
  for (const LoopSummary &Summary : summarizeLoops(Peaks.Profile)) {
    auto Cycles = double(Summary.SimdCycles);
    Pc Header = Summary.TheLoop->Where;
    Regions.push_back(
        {Peaks.ofPart(Peaks.workOf(Summary.Instructions), Cycles), "loop",
         Summary.Line.Line ? sys::path::filename(Summary.Line.location()).str()
                           : toString(Header),
         Header, Cycles / double(Peaks.Profile.simdCycles())});
  }
}

// An instruction may run in several scopes. Each gets its part of the
// instruction's work and exposed cycles.
static void addScopes(const Limits &Peaks, const ScopeProfile &Scopes,
                      std::vector<Region> &Regions) {
  ArrayRef<ScopeRow> Rows = Scopes.Rows;
  for (auto [Index, Scope] : enumerate(Rows)) {
    if (!Scope.Depth || Scope.isPoint() || !Scope.Detail.WaveCost.Hits)
      continue;
    Work Done;
    double Cycles = 0;
    for (size_t Inner = Index;
         Inner == Index ||
         (Inner < Rows.size() && Rows[Inner].Depth > Scope.Depth);
         ++Inner)
      for (const auto &[Where, Spent] : Rows[Inner].Node.Instructions) {
        const InstructionProfile &Row = Peaks.Profile.at(Where);
        if (!Row.Inst || !Row.WaveCost.cycles())
          continue;
        Peaks.Pipes.add(Done, *Row.Inst, Spent.Hits, Spent.Issue);
        Cycles += double(Row.Exposed.cycles()) * double(Spent.cycles()) /
                  double(Row.WaveCost.cycles());
      }
    Regions.push_back({Peaks.ofPart(Done, Cycles), "scope",
                       join(drop_begin(Scopes.pathOf(Scope)), "/"), Pc(),
                       Cycles / double(Peaks.Profile.simdCycles())});
  }
}

static std::vector<Region> findRegions(const DispatchProfile &Profile,
                                       const ViewContext &Context) {
  const Limits &Peaks = forecasterIn(Context).Peaks;
  std::vector<Region> Regions;
  if (!Profile.simdCycles())
    return Regions;
  addLoops(Peaks, Regions);
  addScopes(Peaks, scopesOf(Context.Analyses), Regions);
  rankBy(Regions, &Region::Share, Context.Options.Top);
  Regions.insert(Regions.begin(), {Peaks.Whole, "dispatch", "", Pc(), 1});
  return Regions;
}

static Fields<Region> regionLimitFields() {
  Fields<Region> Record("RegionLimits");
  Record.add("kind", "`dispatch`, `loop` or `scope`.", &Region::Kind)
      .add("name", "A loop's line or pc, or the path of a scope.",
           &Region::Name)
      .nullIfEmpty()
      .add("header", pcFields(), "A loop's first instruction.", &Region::Header)
      .add("share", Unit::Share, "Its part of the SIMDs' time.", &Region::Share)
      .add("seconds", Unit::Seconds,
           "The length of the dispatch, or the mean time that a SIMD spends in "
           "the part.",
           &Region::Seconds);
  for (size_t Index : seq(PipeCount))
    Record.add(nameOf(Pipe(Index)), Unit::Share,
               ("How near " + describe(Pipe(Index)) + " is to its peak.").str(),
               [Index](const Region &Part) { return Part.Rows[Index].Share; });
  return Record
      .add("device_memory", Unit::Share,
           "`bytes_per_second` over the peak bandwidth. It is at most 1, and "
           "null if caches evidently serve the part.",
           [](auto &Part) { return Part.memory().Share; })
      .add("exceeds_memory",
           "Whether it asks for more than device memory can move, so that "
           "caches must serve it.",
           [](auto &Part) { return Part.MemoryDemand > 1; })
      .add("nearest", "The name of the field above that bounds it most.",
           [](auto &Part) {
             return Part.nearest() ? Part.nearest()->name() : "";
           })
      .nullIfEmpty()
      .add("bytes_per_second", Unit::PerSecond,
           "What the whole GPU asks of memory, or the rate of --bytes.",
           &Region::ByteRate)
      .add(
          "flops_per_second", Unit::PerSecond,
          "Its matrix FLOPs, or else its vector FLOPs, or the rate of --flops.",
          &Region::FlopRate)
      .add("peak_flops_per_second", Unit::PerSecond,
           "The most that the GPU could do of the same instructions.",
           &Region::PeakFlopRate)
      .add("flops_per_byte", "Its arithmetic intensity.", &Region::Intensity);
}

static Fields<Limits> deviceFields() {
  auto HasModel = [](const Limits &Peaks) { return Peaks.Gpu.Model; };
  return Fields<Limits>("Device")
      .add("product", "Its name, if the table of products has it.",
           [](auto &Peaks) { return Peaks.Gpu.Model->Name; })
      .onlyIf(HasModel)
      .add("is_assumed",
           "Whether that is only the most usual product with this processor.",
           [](auto &Peaks) { return Peaks.Gpu.IsAssumed; })
      .add("compute_units", Unit::Count, "Its CUs.",
           [](auto &Peaks) {
             return valueIf(Peaks.Gpu.ComputeUnits, Peaks.Gpu.ComputeUnits);
           })
      .add("clock_hz", Unit::Hertz, "The clock that turns cycles into seconds.",
           [](auto &Peaks) { return Peaks.Gpu.ClockHz; })
      .add("is_clock_assumed",
           "Whether that is the product's peak clock, and not the traced one.",
           [](auto &Peaks) { return Peaks.Gpu.IsClockAssumed; })
      .add("peak_bytes_per_second", Unit::PerSecond,
           "The bandwidth of its device memory.",
           [](auto &Peaks) { return Peaks.Gpu.Model->Bandwidth; })
      .onlyIf(HasModel)
      .add("engine_factor",
           "The engines that are taken to have worked, for each traced one.",
           [](auto &Peaks) { return Peaks.Gpu.EngineFactor; })
      .add("are_bytes_given",
           "Whether --bytes gave the traffic, so that cache hits are known.",
           [](auto &Peaks) { return Peaks.Flags.Bytes.has_value(); });
}

static ViewFields<DispatchProfile> limitsFields() {
  return ViewFields<DispatchProfile>()
      .add("device", deviceFields(), "The GPU whose peaks apply.",
           [](auto &, auto &Context) -> auto & {
             return forecasterIn(Context).Peaks;
           })
      .add("regions", regionLimitFields(),
           "The dispatch, and then its loops and scopes, the longest first.",
           findRegions)
      .add("in_flight",
           Fields<BytesInFlight>("BytesInFlight")
               .add("latency", Unit::Cycles,
                    "The median time of the accesses that a wait stalled for.",
                    &BytesInFlight::Latency)
               .add("mean", Unit::Bytes, "What a CU has in flight on average.",
                    &BytesInFlight::Mean)
               .add("most", Unit::Bytes, "The most that it has at once.",
                    &BytesInFlight::Most)
               .add("needed", Unit::Bytes,
                    "The latency times a CU's share of the peak bandwidth.",
                    &BytesInFlight::Needed),
           "The accesses to device memory that have issued and not finished.",
           [](auto &, auto &Context) {
             return measureInFlight(forecasterIn(Context));
           });
}

static std::string describeDevice(Cell Gpu) {
  if (Gpu["product"].isNull())
    return "The product is not known, so neither are the rates of the whole "
           "GPU. Name it with --gpu.";
  std::string Text = formatv(
      "{0}, with {1} CUs and {2}, at {3} {4:f2} GHz.", Gpu["product"].text(),
      Gpu["compute_units"].count(),
      formatAmount(Gpu["peak_bytes_per_second"].real(), "B/s"),
      Gpu["is_clock_assumed"].boolean() ? "its peak clock of" : "the traced",
      Gpu["clock_hz"].real() / 1e9);
  if (Gpu["is_assumed"].boolean())
    Text += " The capture does not name it; --gpu names another.";
  if (double Factor = Gpu["engine_factor"].real(); Factor > 1)
    Text += formatv(" The GPU is taken to do {0:f1} times what the traced "
                    "engines did.",
                    Factor);
  return Text;
}

static std::string describeRates(Cell Whole) {
  std::vector<std::string> Parts;
  if (!Whole["seconds"].isNull())
    Parts.push_back(formatSeconds(Whole["seconds"].real()));
  if (double Rate = Whole["bytes_per_second"].real(); Rate > 0)
    Parts.push_back(formatAmount(Rate, "B/s"));
  if (double Rate = Whole["flops_per_second"].real(); Rate > 0)
    Parts.push_back(formatAmount(Rate, "FLOP/s"));
  if (double Peak = Whole["peak_flops_per_second"].real(); Peak > 0)
    Parts.back() += " of " + formatAmount(Peak, "FLOP/s");
  if (!Whole["flops_per_byte"].isNull())
    Parts.push_back(
        formatv("{0:f2} FLOPs a byte", Whole["flops_per_byte"].real()));
  return Parts.empty() ? "" : join(Parts, ", ") + ".";
}

static std::string describeInFlight(Cell InFlight) {
  std::string Text = formatv(
      "A CU has {0} in flight on average, and {1} at most. The latency is "
      "{2:N} cycles",
      formatAmount(InFlight["mean"].real(), "B"),
      formatAmount(InFlight["most"].real(), "B"), InFlight["latency"].count());
  if (!InFlight["needed"].isNull())
    Text += ", so it needs " + formatAmount(InFlight["needed"].real(), "B") +
            " to reach the peak of device memory";
  return Text + ".";
}

static void printRegions(TextWriter &Out, ArrayRef<Cell> Regions) {
  auto Percent = [](StringRef Title, StringRef Field) {
    return TextColumn(Title.str(), [=](Cell Part) -> std::string {
      if (Field == "device_memory" && Part[Field].isNull() &&
          Part["exceeds_memory"].boolean())
        return "cached";
      return Part[Field].isNull() ? "?"
                                  : formatv("{0:P0}", Part[Field].real()).str();
    });
  };
  auto Scaled = [](StringRef Title, StringRef Field, double Factor) {
    return TextColumn(Title.str(),
                      [=](Cell Part) -> std::string {
                        double Value = Part[Field].real() * Factor;
                        if (Value <= 0)
                          return "";
                        return formatv(Value < 10 ? "{0:f2}" : "{0:f1}", Value);
                      })
        .optional();
  };
  auto Name = [](Cell Part) {
    return (Part["kind"].text() + (Part["name"].isNull() ? "" : " ") +
            Part["name"].text())
        .str();
  };
  Out.table(Regions, {{"share", "share"},
                      Percent("matrix", "matrix"),
                      Percent("vector", "vector"),
                      Percent("scalar", "scalar"),
                      Percent("LDS", "lds"),
                      Percent("path", "load_store"),
                      Percent("memory", "device_memory"),
                      Scaled("us", "seconds", 1e6),
                      Scaled("TB/s", "bytes_per_second", 1e-12),
                      Scaled("TFLOP/s", "flops_per_second", 1e-12),
                      {"part", Name, TextColumn::Path, 24}});
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  printProfileHeading(Out, Dispatch,
                      "A share is of the traced SIMDs' cycles. The other "
                      "percentages are of each unit's peak.");
  std::vector<Cell> Regions = Dispatch["regions"].items();
  if (Regions.empty())
    return;
  Cell Whole = Regions.front();
  Out.blankLine().labelled("GPU", describeDevice(Dispatch["device"]));
  if (std::string Rates = describeRates(Whole); !Rates.empty())
    Out.labelled("Rates", Rates);
  if (!Dispatch["in_flight"].isNull())
    Out.labelled("In flight", describeInFlight(Dispatch["in_flight"]));
  printRegions(Out, Regions);
  Out.blankLine().paragraph(
      "The path is a CU's load and store path. It and the units before it are "
      "hard limits. All lanes are taken to be active.");
  if (!Dispatch["device.are_bytes_given"].boolean() &&
      Whole["bytes_per_second"].real() > 0)
    Out.paragraph("A trace does not show cache hits, so the figures for memory "
                  "count every byte that was asked for, and \"cached\" means "
                  "more than it could move. --bytes gives the true traffic.");
}

View sqtt::limitsView() {
  View Peaks{[](const ViewContext &Context) {
               requireForecast(Context);
               requireScopes(Context.Analyses, /*WithDetail=*/true);
             },
             profileRecord("Limits", limitsFields()), print};
  Peaks.HasRankings = Peaks.ListsScopes = true;
  Peaks.Example = "capture --gpu=MI300X";
  return LimitFlags::addTo(Peaks);
}
