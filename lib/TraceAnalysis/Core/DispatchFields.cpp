//===- DispatchFields.cpp - What views say of a dispatch ------------------===//

#include "TraceAnalysis/Core/Diagnostics.h"
#include "sqtt/TraceAnalysis/CommonFields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static std::set<unsigned> tracedSimds(const EngineInfo &Engine) {
  std::set<unsigned> Simds;
  for (unsigned Simd : seq(4U))
    if (Engine.Trace.Header && Engine.Trace.Header->TracedSimds >> Simd & 1)
      Simds.insert(Simd);
  return Simds;
}

static std::string describeEngines(const std::set<unsigned> &Numbers) {
  return (Numbers.size() == 1 ? "engine " : "engines ") + formatRanges(Numbers);
}

static std::string describeTracedUnits(const DispatchInfo &Info) {
  std::map<std::string, std::set<unsigned>> EnginesByUnit;
  unsigned Units = 0;
  for (const EngineInfo &Engine : Info.Engines) {
    const std::optional<TraceHeader> &Header = Engine.Trace.Header;
    if (!Header || !Header->TracedCu || !Engine.Waves.Traced)
      continue;
    ++Units;
    std::set<unsigned> Simds = tracedSimds(Engine);
    EnginesByUnit[formatv("SIMD{0} {1} of {2}", Simds.size() == 1 ? "" : "s",
                          formatRanges(Simds),
                          unitName(Header->Format, *Header->TracedCu))]
        .insert(Engine.Number);
  }
  std::string Text = Units ? "Instructions from " : "No instructions";
  ListSeparator Semicolon("; ");
  for (const auto &[Name, Numbers] : EnginesByUnit)
    Text +=
        StringRef(Semicolon).str() + Name + " in " + describeEngines(Numbers);
  if (Units && Info.ComputeUnits)
    Text += formatv(" ({0} of the GPU's {1} CUs)", Units, Info.ComputeUnits);
  return Text + ".";
}

static std::string describeSample(const DispatchInfo &Info) {
  std::set<unsigned> Engines;
  for (const EngineInfo &Engine : Info.Engines)
    if (Engine.Trace.Header)
      Engines.insert(Engine.Number);
  return describeTracedUnits(Info) +
         (Engines.empty() ? ""
                          : " Starts and ends of waves from all of " +
                                describeEngines(Engines) + ".");
}

static Fields<WaveCounts> waveCountFields() {
  return Fields<WaveCounts>("WaveCounts")
      .add("waves",
           Fields<WaveCounts>()
               .add("seen", Unit::Count, "The waves that began on any unit.",
                    &WaveCounts::Seen)
               .add("traced", Unit::Count,
                    "The waves whose instructions were traced.",
                    &WaveCounts::Traced)
               .add("finished", Unit::Count,
                    "The traced ones whose end is in the trace.",
                    &WaveCounts::Finished),
           "The numbers of waves.", Itself)
      .add("instruction_records", Unit::Count,
           "The instructions that the traced waves executed.",
           &WaveCounts::Instructions)
      .add("wave_cycles", Unit::Cycles,
           "The lives of the traced waves, added up.", &WaveCounts::Cycles)
      .add("pcs",
           Fields<StitchCounts>()
               .add("exact", Unit::Count,
                    "The records whose pc was followed from the wave's start.",
                    &StitchCounts::Exact)
               .add("recovered", Unit::Count,
                    "The records whose pc was found again after a fault.",
                    &StitchCounts::Recovered)
               .add("unknown", Unit::Count, "The records without a pc.",
                    &StitchCounts::Unknown),
           "The records that were matched to code, by how sure their pcs are.",
           &WaveCounts::Pcs);
}

static Fields<EngineInfo> engineFields() {
  using AnomalyRow = std::pair<const Anomaly, Occurrences>;
  auto AnomalyFields =
      Fields<AnomalyRow>()
          .add("kind", "A fixed name, for scripts.",
               [](auto &Anomaly) { return nameOf(Anomaly.first); })
          .add(
              "harmless", "Whether it leaves all results as they are.",
              [](auto &Anomaly) { return harmOf(Anomaly.first) == Harm::None; })
          .add("count", Unit::Count, "How often it was met.",
               [](auto &Anomaly) { return Anomaly.second.Count; })
          .add("time", Unit::Cycles, "When it was first met.",
               [](auto &Anomaly) { return Anomaly.second.Time; })
          .add("offset", Unit::Bytes, "Where in the trace it was first met.",
               [](auto &Anomaly) { return Anomaly.second.Offset; });
  return Fields<EngineInfo>("Engine")
      .add("engine", "The shader engine's number.", &EngineInfo::Number)
      .add("file", "The file of its trace.", &EngineInfo::File)
      .add("bytes", Unit::Bytes, "The size of its trace.",
           [](auto &Engine) { return Engine.Trace.Bytes; })
      .add("format", "The trace's format, such as `gfx9`.",
           [](auto &Engine) {
             const auto &Header = Engine.Trace.Header;
             return Header ? nameOf(Header->Format) : "";
           })
      .nullIfEmpty()
      .add("traced_cu", "The CU or WGP whose instructions were traced.",
           [](auto &Engine) {
             const auto &Header = Engine.Trace.Header;
             return Header ? Header->TracedCu : std::nullopt;
           })
      .add("traced_simds", "The SIMDs of it that were traced.", tracedSimds)
      .include(waveCountFields(), &EngineInfo::Waves)
      .add("end_time", Unit::Cycles, "The time at which the trace ends.",
           [](auto &Engine) { return Engine.Trace.EndTime; })
      .add("reference_hz", Unit::Hertz, "The rate of the reference clock.",
           [](auto &Engine) {
             return valueIf(Engine.Trace.ReferenceHz, Engine.Trace.ReferenceHz);
           })
      .add("shader_data_records", Unit::Count,
           "The words that waves sent with `s_ttracedata`.",
           &EngineInfo::ShaderWords)
      .add("counter_samples", Unit::Count, "The samples of hardware counters.",
           &EngineInfo::CounterSamples)
      .add("clock_pairs", Unit::Count, "The readings of the reference clock.",
           &EngineInfo::ClockPairs)
      .add("lower_bound", "Whether data was lost, so that totals are too low.",
           &EngineInfo::isIncomplete)
      .add("anomalies", AnomalyFields, "What the decoder found amiss.",
           [](auto &Engine) { return Engine.Trace.Found.all(); });
}

static Fields<KernelInfo> kernelFields() {
  auto LaunchFields =
      Fields<Dispatch>()
          .add("workgroup_size", Unit::Count, "Its threads in x, y and z.",
               &Dispatch::WorkgroupSize)
          .add("vgprs", Unit::Count, "The vector registers of a wave.",
               &Dispatch::Vgprs)
          .add("sgprs", Unit::Count, "The scalar registers of a wave.",
               &Dispatch::Sgprs)
          .add("lds_bytes", Unit::Bytes, "The LDS of a work-group.",
               &Dispatch::LdsBytes)
          .add("uses_scratch", "Whether it has scratch memory.",
               &Dispatch::UsesScratch);
  return Fields<KernelInfo>("Kernel")
      .add("name", "Its demangled name.",
           [](auto &Kernel) { return demangled(Kernel.Symbol); })
      .nullIfEmpty()
      .add("symbol", "Its symbol.", &KernelInfo::Symbol)
      .nullIfEmpty()
      .add("label", "", &KernelInfo::name)
      .internal()
      .add("entry", pcFields(), "Its first instruction.", &KernelInfo::Entry)
      .include(waveCountFields(),
               [](auto &Kernel) { return Kernel.Tally.Waves; })
      .add("launch", LaunchFields, "How it was launched, if the trace says.",
           [](auto &Kernel) { return Kernel.Tally.Launch; });
}

const Fields<DispatchInfo> &sqtt::dispatchFields() {
  static const auto Record =
      Fields<DispatchInfo>("Dispatch")
          .add("process", "What the paths of its files begin with.",
               &DispatchInfo::Process)
          .key()
          .add("agent", "The GPU, as the profiler numbers it.",
               &DispatchInfo::Agent)
          .key()
          .add("dispatch", "The dispatch, as the profiler numbers it.",
               &DispatchInfo::Number)
          .key()
          .add("producer", "The tool that made the capture.",
               [](auto &Info) { return nameOf(Info.CaptureTool); })
          .nullIfEmpty()
          .add("target", "The processor, or else the trace's format.",
               &DispatchInfo::Target)
          .nullIfEmpty()
          .add("compute_units", Unit::Count, "The CUs of the whole GPU.",
               &DispatchInfo::ComputeUnits)
          .onlyIf(&DispatchInfo::ComputeUnits)
          .add("timing_rules", "`default`, or the value of `--compat`.",
               [](auto &Info) {
                 return Info.Rules == TimingRules::Default ? "default"
                                                           : "0.1.6";
               })
          .add("sample", "Which units were traced, in words.", describeSample)
          .add("traced_units", "", describeTracedUnits)
          .internal()
          .add("unit_name", "", &DispatchInfo::unitName)
          .internal()
          .add("part", sliceFields(), "The selectors that were given.",
               &DispatchInfo::Part)
          .include(waveCountFields(), &DispatchInfo::Waves)
          .add("lower_bound",
               "Whether data was lost, so that totals are too low.",
               &DispatchInfo::IsIncomplete)
          .add("times_are_made_up", "Whether `sqtt-run` wrote the trace.",
               &DispatchInfo::IsEmulated)
          .add("occupancy",
               Fields<DispatchInfo>()
                   .add("mean_waves_per_simd", Unit::WavesPerSimd,
                        "The average over time.",
                        &DispatchInfo::meanWavesPerSimd)
                   .add("peak_waves_per_simd", Unit::WavesPerSimd,
                        "The most at any time.",
                        &DispatchInfo::peakWavesPerSimd),
               "The waves on the SIMDs that ran any.", Itself)
          .add("kernels", kernelFields(),
               "The kernels that ran, the one with most instructions first.",
               &DispatchInfo::Kernels)
          .add("similar_symbols", "", &DispatchInfo::SimilarSymbols)
          .internal()
          .add("engines", engineFields(), "The traces of its shader engines.",
               &DispatchInfo::Engines)
          .add("findings", diagnosticFields(),
               "What is missing or doubtful, and what to do about it.",
               &DispatchInfo::Diagnostics);
  return Record;
}
