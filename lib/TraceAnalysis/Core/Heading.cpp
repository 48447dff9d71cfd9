//===- Heading.cpp - The text with which a view begins --------------------===//

#include "TraceAnalysis/Core/Heading.h"
#include "Support/ShortNames.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::titleOf(Cell Dispatch, unsigned Width) {
  Cell Engines = Dispatch["engines"];
  bool AreLooseFiles = Dispatch["producer"].isNull() && !Engines.empty();
  std::string Before = formatv("Dispatch {0}{1} ", Dispatch["dispatch"].count(),
                               AreLooseFiles ? "," : " of");
  std::string After;
  if (AreLooseFiles && Engines.size() > 1)
    After = " and " + counted(Engines.size() - 1, "other file");
  if (!Dispatch["agent"].isNull())
    After += formatv(", agent {0}", Dispatch["agent"].count());
  Cell Path = AreLooseFiles ? Engines.at(0)["file"] : Dispatch["process"];
  return Before +
         shortened(Path.text(), Width - Before.size() - After.size(),
                   /*KeepsEnd=*/true) +
         After;
}

std::vector<std::string> sqtt::shortNames(Cell Dispatch,
                                          std::vector<std::string> Names,
                                          unsigned Width) {
  size_t Count = Names.size();
  for (Cell Symbol : Dispatch["similar_symbols"].items())
    Names.push_back(demangled(Symbol.text().str()));
  for (std::string &Name : Names)
    Name = printable(Name);
  Names = abbreviateNames(Names, Width);
  Names.resize(Count);
  return Names;
}

std::vector<std::string> sqtt::shortKernelNames(Cell Dispatch, unsigned Width) {
  std::vector<std::string> Names;
  for (Cell Kernel : Dispatch["kernels"].items())
    Names.emplace_back(Kernel["label"].text());
  return shortNames(Dispatch, std::move(Names), Width);
}

void sqtt::printTitle(TextWriter &Out, Cell Dispatch, StringRef Lead) {
  constexpr StringRef Label = "  Kernel     ";
  unsigned Width = Out.Width - Lead.size();
  Out.OS << Lead << titleOf(Dispatch, Width) << '\n';
  size_t Kernels = Dispatch["kernels"].size();
  if (!Kernels)
    return;
  std::string After =
      Kernels > 1 ? " and " + counted(Kernels - 1, "other") : "";
  After += " on " + printable(Dispatch["target"].text());
  Out.OS << Label
         << shortKernelNames(Dispatch, Width - Label.size() - After.size())[0]
         << After << '\n';
}

void sqtt::printCoverage(TextWriter &Out, Cell Dispatch) {
  Out.labelled("Waves", formatv("{0:N} traced of {1:N} seen. {2}",
                                Dispatch["waves.traced"].count(),
                                Dispatch["waves.seen"].count(),
                                Dispatch["sample"].text()));
}

void sqtt::printPart(TextWriter &Out, Cell Dispatch, const Twine &Suffix) {
  if (Cell Part = Dispatch["part.description"]; !Part.isNull())
    Out.labelled("Part", Part.text() + Suffix);
}

void sqtt::printOccupancy(TextWriter &Out, Cell Dispatch) {
  if (!Dispatch["waves.seen"].count())
    return;
  Cell Mean = Dispatch["occupancy.mean_waves_per_simd"];
  if (Mean.isNull())
    return Out.labelled("Occupancy", "Unknown.");
  Out.labelled("Occupancy",
               formatv("{0:f1} waves a SIMD on average and {1} at most, on the "
                       "SIMDs that ran any.",
                       Mean.real(),
                       Dispatch["occupancy.peak_waves_per_simd"].count()));
}

std::string sqtt::describeClock(Cell Hertz) {
  return Hertz.isNull() ? ""
                        : formatv(", at {0:f2} GHz", Hertz.real() / 1e9).str();
}

std::vector<Cell> sqtt::diagnosticsOf(Cell Dispatch, bool IsBrief) {
  std::vector<Cell> Diagnostics = Dispatch["findings"].items();
  erase_if(Diagnostics, [&](Cell Diag) {
    return IsBrief && Diag["severity"].text() == "note" &&
           !Diag["always_shown"].boolean();
  });
  return Diagnostics;
}

void sqtt::printDiagnostics(TextWriter &Out, ArrayRef<Cell> Diagnostics) {
  for (Cell Diag : Diagnostics)
    Out.paragraph(Diag["message"].text() +
                      (Diag["advice"].isNull() ? "." : ". ") +
                      Diag["advice"].text(),
                  Diag["severity"].text().str() + ": ");
}
