//===- LimitFlags.cpp - What a user knows and a trace does not ------------===//

#include "TraceAnalysis/Limits/LimitFlags.h"
#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

ArrayRef<Parameter> LimitFlags::parameters() {
  static constexpr Parameter Flags[] = {
      {"gpu", Parameter::Text, "product",
       "The GPU, such as MI300X, if the capture does not name it"},
      {"bytes", Parameter::Text, "amount",
       "What the whole GPU read and wrote in device memory, such as 436MB"},
      {"flops", Parameter::Text, "amount",
       "The useful operations of the whole GPU, such as 5.6e10 or 56G"}};
  return Flags;
}

/// Reads a number with an optional prefix and unit, as in `1.5 GiB`.
static std::optional<double> parseAmount(StringRef Given, StringRef UnitName) {
  std::string Lower = Given.trim().lower();
  StringRef Text = Lower;
  if (!Text.consume_back((UnitName + "s").str()))
    Text.consume_back(UnitName);
  double Base = Text.consume_back("i") ? 1024 : 1000, Amount = 0;
  size_t Power = Text.empty() ? 0 : StringRef("kmgtp").find(Text.back()) + 1;
  if ((Base != 1000 && !Power) ||
      !to_float(Text.drop_back(Power != 0).rtrim(), Amount))
    return std::nullopt;
  Amount *= std::pow(Base, Power);
  return valueIf(Amount >= 1 && Amount < 1e30, Amount);
}

Expected<LimitFlags> LimitFlags::read(const Arguments &Flags) {
  LimitFlags Result{findProduct(Flags.text("gpu")),
                    parseAmount(Flags.text("bytes"), "b"),
                    parseAmount(Flags.text("flops"), "flop")};
  if (Flags.has("gpu") && !Result.Device) {
    std::vector<StringRef> Names;
    for (const Product *Known : allProducts())
      Names.emplace_back(Known->Name);
    return createStringError("--gpu does not know '" + Flags.text("gpu") +
                             "'; it takes " + join(Names, ", "));
  }
  if (Flags.has("bytes") && !Result.Bytes)
    return createStringError("--bytes takes a positive amount such as 4096, "
                             "436MB or 1.5GiB, and not '" +
                             Flags.text("bytes") + "'");
  if (Flags.has("flops") && !Result.Flops)
    return createStringError("--flops takes a positive amount such as 5.6e10 "
                             "or 56G, and not '" +
                             Flags.text("flops") + "'");
  return Result;
}

LimitFlags LimitFlags::of(const ViewContext &Context) {
  return expectedToOptional(read(Context.Options.Flags)).value_or(LimitFlags());
}

Error LimitFlags::check(const Arguments &Flags) {
  return read(Flags).takeError();
}

Error LimitFlags::checkDispatch(const ViewContext &Context) {
  LimitFlags Given = of(Context);
  if ((Given.Bytes || Given.Flops) && !Context.Analyses.TheSlice.isWhole())
    return createStringError(
        "--bytes and --flops describe a whole dispatch, so they cannot be "
        "given with a selector such as --from or --scope");
  const Product *Named = Given.Device;
  const DispatchInfo &Info = Context.Analyses.info();
  if (!Named || !Info.hasTrace())
    return Error::success();
  const Gpu *Traced = findGpu(Context.Analyses.TheCapture.processor());
  if (Traced && !Traced->isGeneric()
          ? Traced->Name == Named->Processor
          : traceFormatOf(Named->Processor) == Info.Format)
    return Error::success();
  return createStringError(
      formatv("--gpu names {0}, which is a {1}, but '{2}' was traced on {3}",
              Named->Name, Named->Processor, Info.Process, Info.Target));
}

View LimitFlags::addTo(View Taker) {
  append_range(Taker.Parameters, parameters());
  Taker.CheckFlags = check;
  Taker.CheckDispatch = checkDispatch;
  return Taker;
}
