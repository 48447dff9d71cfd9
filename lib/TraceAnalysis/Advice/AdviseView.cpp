//===- AdviseView.cpp - What is worth trying? -----------------------------===//

#include "TraceAnalysis/Advice/AdviceFields.h"

using namespace llvm;
using namespace sqtt;

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  printProfileHeading(Out, Dispatch,
                      "Shares of the traced SIMDs' cycles. Gains do not add "
                      "up.");
  printVerdict(Out, Dispatch);
  printAdvice(Out, Dispatch);
}

View sqtt::adviseView() {
  auto Record =
      ViewFields<DispatchProfile>()
          .include(verdictFields(), Itself)
          .add("advice", adviceFields(), "The changes, the largest gain first.",
               [](auto &Profile, auto &Context) {
                 std::vector<Advice> Pieces =
                     advise(Context, summarizeLoops(Profile));
                 Pieces.resize(std::min(Pieces.size(), Context.Options.Top));
                 return Pieces;
               });
  View Advise{requireAdvice, profileRecord("Advise", Record), print};
  Advise.HasRankings = true;
  Advise.Example = "capture --scope=main_loop";
  return LimitFlags::addTo(Advise);
}
