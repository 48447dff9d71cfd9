//===- OccupancyView.cpp - Is the machine full? ---------------------------===//

#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Occupancy/OccupancyProfile.h"
#include "sqtt/TraceAnalysis/View.h"

using namespace llvm;
using namespace sqtt;

/// By Resource.
constexpr StringRef ResourcePhrases[] = {
    "wave slots", "the workgroup's size", "workgroup slots", "LDS", "VGPRs",
    "SGPRs"};

static std::string phraseOf(Resource Kind) {
  return ResourcePhrases[static_cast<size_t>(Kind)].str();
}

std::string sqtt::describeLimit(const OccupancyProfile &Profile) {
  if (!Profile.ResourceLimits)
    return "The limit on waves is unknown.";
  const OccupancyLimit &Limit = *Profile.ResourceLimits;
  std::string Waves = counted(Limit.Waves, "wave") + " a SIMD";
  if (Limit.WavesOnUnit % UnitHardware::Simds)
    Waves += formatv(" ({0} a {1})", Limit.WavesOnUnit,
                     infoOf(Profile.Format).UnitName);
  std::string Causes = phraseOf(Limit.LimitedBy);
  for (const ResourceLimit &Other : Limit.Resources)
    if (Other.Kind > Limit.LimitedBy && Other.NextStepBudget &&
        Other.Waves == Limit.Waves)
      Causes += " and " + phraseOf(Other.Kind);
  std::string Text =
      Profile.LimitedBy == "grid"
          ? "The grid is too small to reach the limit of " + Waves
          : "At most " + Waves + ", set by " + Causes;
  return Text + (Profile.NextStep.empty() ? "" : "; ") + Profile.NextStep + ".";
}

static const OccupancyProfile &occupancyIn(const ViewContext &Context) {
  return occupancyOfSlice(Context.Analyses);
}

/// The dispatch, with the findings on occupancy in place of those that concern
/// only instructions.
static DispatchInfo dispatchOf(const ViewContext &Context) {
  DispatchInfo Info = Context.Analyses.info();
  erase_if(Info.Diagnostics, [](const Diagnostic &Diag) {
    return is_contained<StringRef>(
        {"no_traced_waves", "no_instructions", "silent_waves", "no_code"},
        Diag.Kind);
  });
  append_range(Info.Diagnostics, occupancyIn(Context).Diagnostics);
  if (occupancyIn(Context).Engines.empty() && !Info.Part.isWhole())
    Info.Diagnostics.push_back(Context.Analyses.explainEmptySlice("wave"));
  putWarningsFirst(Info.Diagnostics);
  return Info;
}

static StringRef sourceOf(const ResourceLimit &Limit,
                          const ViewContext &Context) {
  const std::optional<KernelNeeds> &Needs = occupancyIn(Context).Needs;
  if (!Needs || !isAdjustable(Limit.Kind))
    return "";
  bool IsFromObject = Limit.Kind == Resource::Lds ? Needs->LdsFromObject
                                                  : Needs->RegistersFromObject;
  return IsFromObject ? "code object" : "dispatch";
}

static ViewFields<OccupancyLimit> resourceLimitFields() {
  auto ResourceFields =
      ViewFields<ResourceLimit>("Resource")
          .add("used", Unit::Count, "What a wave or work-group asks for.",
               &ResourceLimit::Used)
          .add("allocated", Unit::Count,
               "What it gets, since the hardware rounds up.",
               &ResourceLimit::Allocated)
          .add("available", Unit::Count, "What the SIMD or the unit has.",
               &ResourceLimit::Available)
          .add("waves_per_simd", Unit::WavesPerSimd,
               "The waves that this resource alone allows.",
               &ResourceLimit::Waves)
          .add("for_next_step", Unit::Count,
               "The most that may be used, if more waves are to fit.",
               &ResourceLimit::NextStepBudget)
          .add("source",
               "Whether `used` is from the code object or the dispatch.",
               sourceOf)
          .nullIfEmpty();
  ViewFields<OccupancyLimit> Resources;
  for (auto [Index, Phrase] : enumerate(ResourcePhrases)) {
    auto Kind = static_cast<Resource>(Index);
    Resources
        .add(nameOf(Kind), ResourceFields,
             ("The limit set by " + Phrase + ".").str(),
             [=](const OccupancyLimit &Limit) -> const ResourceLimit * {
               for (const ResourceLimit &Known : Limit.Resources)
                 if (Known.Kind == Kind)
                   return &Known;
               return nullptr;
             })
        .omittedIfNull();
  }
  return ViewFields<OccupancyLimit>()
      .add("waves_per_simd", Unit::WavesPerSimd, "The most waves that fit.",
           &OccupancyLimit::Waves)
      .add("waves_per_unit", Unit::Count,
           "The most waves that fit on a whole CU or WGP.",
           &OccupancyLimit::WavesOnUnit)
      .add("set_by", "The resource that runs out first.",
           [](auto &Limit) { return nameOf(Limit.LimitedBy); })
      .add("next_waves_per_simd", Unit::WavesPerSimd,
           "The next higher limit that the kernel could reach.",
           &OccupancyLimit::NextWaves)
      .add("resources", Resources, "Each resource by itself.", Itself);
}

static ViewFields<OccupancyProfile> limitFields() {
  auto NeedFields =
      Fields<KernelNeeds>()
          .add("processor", "The processor whose resources are counted.",
               &KernelNeeds::Processor)
          .add("processor_is_assumed", "Whether the capture does not name it.",
               &KernelNeeds::IsProcessorAssumed)
          .add("wave_size", Unit::Count, "The lanes of a wave.",
               [](auto &Needs) { return Needs.Demand.WaveSize; })
          .add("waves_per_workgroup", Unit::Count, "The waves of a work-group.",
               [](auto &Needs) { return Needs.Demand.WavesInWorkgroup; })
          .add("cu_mode", "Whether a work-group stays on half of a WGP.",
               [](auto &Needs) { return Needs.Demand.IsCuMode; })
          .add("agprs", Unit::Count,
               "The accumulator registers among the VGPRs.",
               &KernelNeeds::Agprs);
  return ViewFields<OccupancyProfile>()
      .add("kernel", "The kernel that it is for.", &OccupancyProfile::Kernel)
      .include(NeedFields, &OccupancyProfile::Needs)
      .include(resourceLimitFields(), &OccupancyProfile::ResourceLimits)
      .add("limited_by",
           "The resource that runs out first, or `grid` if too few waves were "
           "launched.",
           &OccupancyProfile::LimitedBy)
      .add("rounds", Unit::Count,
           "How many times the waves could fill the units that ran them.",
           &OccupancyProfile::Rounds)
      .add("next_step", "What would raise the limit, in words.",
           &OccupancyProfile::NextStep)
      .nullIfEmpty()
      .nullUnless([](const OccupancyProfile &Profile) {
        return Profile.Needs && Profile.ResourceLimits;
      });
}

static Fields<OccupancyProfile> measuredFields() {
  auto EngineFields =
      Fields<EngineOccupancy>("EngineOccupancy")
          .add("engine", "The shader engine's number.",
               &EngineOccupancy::Number)
          .add("begin", Unit::Cycles, "When its first wave began.",
               &EngineOccupancy::Begin)
          .add("cycles", Unit::Cycles,
               "The time from then to its last wave's end.",
               &EngineOccupancy::Span)
          .add("waves", Unit::Count, "Its waves.", &EngineOccupancy::Waves)
          .add("units", Unit::Count, "The CUs or WGPs that ran any.",
               &EngineOccupancy::Units)
          .add("simds", Unit::Count, "The SIMDs that ran any.",
               &EngineOccupancy::Simds)
          .add("mean_waves_per_simd", Unit::WavesPerSimd,
               "The average over time.",
               [](auto &Engine) {
                 return Engine.waveCycles() /
                        (double(Engine.Span) * Engine.Simds);
               })
          .add("peak_waves_per_simd", Unit::WavesPerSimd,
               "The most at any time.",
               [](auto &Engine) { return Engine.SimdCycles.size() - 1; })
          .add("tail_cycles", Unit::Cycles, "The time in which it drains.",
               [](auto &Engine) {
                 return valueIf(Engine.Tail.has_value(),
                                Engine.Tail.value_or(EngineTail()).Cycles);
               });
  return Fields<OccupancyProfile>()
      .add("waves", Unit::Count, "The waves that were seen.",
           &OccupancyProfile::Waves)
      .add("units", Unit::Count, "The CUs or WGPs that ran any.",
           &OccupancyProfile::Units)
      .add("simds", Unit::Count, "The SIMDs that ran any.",
           &OccupancyProfile::Simds)
      .add("cycles", Unit::Cycles, "The time of the longest engine.",
           &OccupancyProfile::Span)
      .add("mean_waves_per_simd", Unit::WavesPerSimd, "The average over time.",
           &OccupancyProfile::Mean)
      .add("peak_waves_per_simd", Unit::WavesPerSimd, "The most at any time.",
           &OccupancyProfile::Peak)
      .add("time_shares", Unit::Share,
           "The time for which a SIMD has 0 waves, 1 wave, and so on.",
           &OccupancyProfile::TimeShares)
      .add("engines", EngineFields, "The occupancy of each engine.",
           &OccupancyProfile::Engines);
}

static ViewFields<WaveLifetimes> durationFields() {
  auto LifetimeFields =
      ViewFields<WaveLifetime>("WaveLifetime")
          .add("cycles", Unit::Cycles, "How long it ran.",
               &WaveLifetime::Cycles)
          .add("engine", "Its shader engine.", &WaveLifetime::Engine)
          .add("cu", "Its CU or WGP.",
               [](auto &Life) { return Life.Placement.Cu; })
          .add("simd", "Its SIMD.",
               [](auto &Life) { return Life.Placement.Simd; })
          .add("slot", "Its slot.",
               [](auto &Life) { return Life.Placement.Slot; })
          .add("begin", Unit::Cycles, "When it began.", &WaveLifetime::Begin)
          .add("on_traced_simd", "Whether its instructions were traced.",
               &WaveLifetime::IsOnTracedSimd)
          .add("unit_name", "Its CU or WGP, in words.",
               [](auto &Life, auto &Context) {
                 return unitName(occupancyIn(Context).Format,
                                 Life.Placement.Cu);
               });
  return ViewFields<WaveLifetimes>()
      .include(distributionFields(), &WaveLifetimes::Cycles)
      .add("slowest", LifetimeFields, "The ten longest.",
           &WaveLifetimes::Slowest)
      .add("slowest_traced", LifetimeFields,
           "The ten longest of those whose instructions were traced.",
           &WaveLifetimes::SlowestTraced)
      .nullUnless(
          [](const WaveLifetimes &Lives) { return Lives.Cycles.count(); });
}

static ViewFields<OccupancyProfile> occupancyFields() {
  auto SawWaves = [](auto &Profile) { return !Profile.Engines.empty(); };
  return ViewFields<OccupancyProfile>()
      .add("unit", "What the figures are taken over, in words.",
           [](auto &) {
             return "waves a SIMD, over the SIMDs that ran any; cycles";
           })
      .add("limit", limitFields(), "How many waves of the kernel fit.", Itself)
      .add("limit_description", "The limit on waves and its cause, in words.",
           describeLimit)
      .add("measured", measuredFields(), "How many waves there were.", Itself)
      .onlyIf(SawWaves)
      .add("timeline",
           Fields<OccupancyProfile>()
               .add("bucket_cycles", Unit::Cycles, "The length of each step.",
                    &OccupancyProfile::BucketCycles)
               .add("waves_per_simd", Unit::WavesPerSimd,
                    "The mean in each step.", &OccupancyProfile::Buckets),
           "The waves over time, each engine from its own first wave on.",
           Itself)
      .onlyIf(SawWaves)
      .add("tail",
           Fields<OccupancyProfile>()
               .add("cycles", Unit::Cycles,
                    "Its length, in the longest engine.",
                    &OccupancyProfile::Tail)
               .add("most_saved", Unit::Cycles,
                    "The most that an even end would save.",
                    &OccupancyProfile::TailLoss),
           "The end of the dispatch, in which no new wave starts.", Itself)
      .onlyIf(SawWaves)
      .onlyIf(&OccupancyProfile::HasTail)
      .add("durations", durationFields(),
           "The cycles of the waves that were seen from start to end.",
           &OccupancyProfile::Lifetimes);
}

static std::string describeCoverage(Cell Dispatch) {
  Cell Measured = Dispatch["measured"];
  std::set<unsigned> Engines;
  for (Cell Engine : Measured["engines"].items())
    Engines.insert(Engine["engine"].count());
  std::string Text =
      formatv("{0} on {1} of {2} in engine{3} {4}",
              counted(Measured["waves"].count(), "wave"),
              counted(Measured["simds"].count(), "SIMD"),
              counted(Measured["units"].count(), Dispatch["unit_name"].text()),
              Engines.size() == 1 ? "" : "s", formatRanges(Engines));
  if (uint64_t Cus = Dispatch["compute_units"].count())
    Text += formatv(" (the GPU has {0} CUs)", Cus);
  if (double Rounds = Dispatch["limit.rounds"].real();
      Rounds >= 1 && Dispatch["part.description"].isNull())
    Text += formatv(", enough to fill them {0:f2} times", Rounds);
  return Text + ".";
}

static std::string describeMeasured(Cell Measured) {
  constexpr uint64_t Scale = 1000000;
  auto TimeWith = [&](size_t Waves) {
    return percentage(
        std::llround(Measured["time_shares"].at(Waves).real() * Scale), Scale);
  };
  uint64_t Peak = Measured["peak_waves_per_simd"].count();
  return formatv("{0:f2} waves a SIMD on average and {1} at most. A SIMD is "
                 "that full {2} of the time, and empty {3}.",
                 Measured["mean_waves_per_simd"].real(), Peak, TimeWith(Peak),
                 TimeWith(0));
}

static std::string describeTail(Cell Dispatch) {
  if (Dispatch["tail"].isNull())
    return Dispatch["part.description"].isNull()
               ? "Unknown, since the last waves were not seen to end."
               : "Unknown, since the last waves were not seen to end in this "
                 "part.";
  uint64_t Tail = Dispatch["tail.cycles"].count(),
           Saved = Dispatch["tail.most_saved"].count(),
           Span = Dispatch["measured.cycles"].count();
  if (!Tail && !Saved)
    return "None, in " + counted(Span, "cycle") + ".";
  bool IsAlone = Dispatch["measured.engines"].size() == 1;
  return formatv("The {0}engine drains for the last {1:N} of its {2:N} cycles "
                 "({3}). An even end{4} would save at most {5:N} ({6}).",
                 IsAlone ? "" : "longest ", Tail, Span, percentage(Tail, Span),
                 IsAlone ? "" : " on all engines", Saved,
                 percentage(Saved, Span));
}

static std::string describeDurations(Cell Cycles) {
  if (Cycles.isNull())
    return "Unknown, since no wave was seen from start to end.";
  return formatv("Cycles a wave: least {0:N}, median {1:N}, p90 {2:N}, most "
                 "{3:N}; of {4} seen from start to end.",
                 Cycles["min"].count(), Cycles["p50"].count(),
                 Cycles["p90"].count(), Cycles["max"].count(),
                 counted(Cycles["count"].count(), "wave"));
}

static void printChart(TextWriter &Out, Cell Dispatch) {
  constexpr unsigned Rows = 4, Margin = 7;
  // The mark shows how much of a row is filled, and any wave at all shows.
  auto Mark = [](double Filled) {
    if (Filled <= 1e-9)
      return ' ';
    return Filled < 0.4 ? '.' : Filled < 0.8 ? ':' : '#';
  };
  Out.blankLine().paragraph(
      Dispatch["measured.engines"].size() == 1
          ? "Waves a SIMD, from the first wave on"
          : "Waves a SIMD, each engine from its own first wave on");
  Cell Steps = Dispatch["timeline.waves_per_simd"];
  uint64_t Top = std::max(Dispatch["measured.peak_waves_per_simd"].count(),
                          Dispatch["limit.waves_per_simd"].count());
  for (unsigned Row = Rows; Row--;) {
    std::string Line;
    for (Cell Waves : Steps.items())
      Line += Mark(Waves.real() * Rows / double(Top) - Row);
    Out.OS << formatv("{0,5} |{1}\n", Row + 1 == Rows ? utostr(Top) : "",
                      StringRef(Line).rtrim());
  }
  Out.OS << "    0 +" << std::string(Steps.size(), '-') << '\n';
  Out.OS.indent(Margin)
      << "0 "
      << right_justify(counted(Dispatch["measured.cycles"].count(), "cycle"),
                       std::max<size_t>(Steps.size(), 2) - 2)
      << '\n';
}

static void printResources(TextWriter &Out, Cell Dispatch) {
  Cell Limit = Dispatch["limit"];
  std::string Title = "Waves a SIMD that each resource allows";
  if (uint64_t Waves = Limit["waves_per_workgroup"].count())
    Title += formatv(", in workgroups of {0} of {1} lanes",
                     counted(Waves, "wave"), Limit["wave_size"].count());
  Out.blankLine().paragraph(Title);
  auto KindOf = [&](Cell Row) {
    return static_cast<Resource>(&Row.field() -
                                 Limit["resources"].field().Children.data());
  };
  auto Name = [&](Cell Row) {
    if (KindOf(Row) == Resource::Lds)
      return phraseOf(Resource::Lds) + " bytes";
    uint64_t Agprs =
        KindOf(Row) == Resource::Vgprs ? Limit["agprs"].count() : 0;
    return phraseOf(KindOf(Row)) +
           (Agprs ? " with " + counted(Agprs, "AGPR") : "");
  };
  auto Owner = [&](Cell Row) -> std::string {
    if (!is_contained({Resource::Lds, Resource::WorkgroupSlots}, KindOf(Row)))
      return "SIMD";
    return Limit["cu_mode"].boolean() ? "CU"
                                      : Dispatch["unit_name"].text().str();
  };
  auto Budget = [](Cell Row) {
    return Row["for_next_step"].isNull() ? ""
                                         : formatCell(Row["for_next_step"]);
  };
  std::vector<Cell> Resources = Limit["resources"].items();
  erase_if(Resources, std::mem_fn(&Cell::isNull));
  Out.table(Resources,
            {{"resource", Name, TextColumn::Word},
             {"used", "used"},
             TextColumn("allocated", "allocated").optional(),
             {"of", "available"},
             TextColumn("on a", Owner, TextColumn::Word).optional(),
             {"waves", "waves_per_simd"},
             {"for " + formatCell(Limit["next_waves_per_simd"]), Budget},
             TextColumn("from", "source", TextColumn::Word).optional()},
            /*IsAttached=*/true);
}

static void printSlowest(TextWriter &Out, Cell Durations) {
  constexpr size_t MaxShown = 5;
  double Median = std::max(Durations["p50"].real(), 1.0);
  auto OfMedian = [&](Cell Life) {
    return formatv("{0:f2}x", Life["cycles"].real() / Median).str();
  };
  auto Traced = [](Cell Life) {
    return Life["on_traced_simd"].boolean() ? "traced" : "";
  };
  // Only a traced wave can be looked into, so the slowest of those is listed.
  std::vector<Cell> Lives = Durations["slowest"].items(MaxShown);
  bool LacksTraced =
      !Durations["slowest_traced"].empty() && none_of(Lives, [](Cell Life) {
        return Life["on_traced_simd"].boolean();
      });
  if (LacksTraced)
    Lives.push_back(Durations["slowest_traced"].at(0));
  Out.blankLine().paragraph(
      LacksTraced ? "Slowest waves, and the slowest that was traced"
                  : "Slowest waves");
  Out.table(Lives,
            {{"cycles", "cycles"},
             TextColumn("of median", OfMedian).optional(),
             {"engine", "engine"},
             {"unit", "unit_name", TextColumn::Word},
             {"SIMD", "simd"},
             {"slot", "slot"},
             {"begins", "begin"},
             TextColumn("instructions", Traced, TextColumn::Word).optional()},
            /*IsAttached=*/true);
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  printTitle(Out, Dispatch);
  printPart(Out, Dispatch);
  if (Dispatch["measured"].isNull()) {
    Out.labelled("Measured", "Nothing, since no wave was seen to run.");
    Out.labelled("Limit", Dispatch["limit_description"].text());
  } else {
    Out.labelled("Covers", describeCoverage(Dispatch));
    Out.labelled("Measured", describeMeasured(Dispatch["measured"]));
    Out.labelled("Limit", Dispatch["limit_description"].text());
    Out.labelled("Tail", describeTail(Dispatch));
    Out.labelled("Durations", describeDurations(Dispatch["durations"]));
    printChart(Out, Dispatch);
  }
  if (!Dispatch["limit"].isNull())
    printResources(Out, Dispatch);
  if (Dispatch["durations.count"].count() > 1)
    printSlowest(Out, Dispatch["durations"]);
  if (!Dispatch["findings"].empty())
    printDiagnostics(Out.blankLine(), Dispatch);
}

View sqtt::occupancyView() {
  View Occupancy{[](const ViewContext &Context) {
                   requireOccupancyOfSlice(Context.Analyses);
                 },
                 ViewFields<ViewContext>("Occupancy")
                     .include(dispatchFields(), dispatchOf)
                     .include(occupancyFields(), occupancyIn),
                 print};
  Occupancy.Example = "capture --from=10000 --to=50000";
  return Occupancy;
}
