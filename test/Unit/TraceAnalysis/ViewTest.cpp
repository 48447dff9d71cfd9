//===- ViewTest.cpp - Views that share a decode ---------------------------===//

#include "sqtt/TraceAnalysis/View.h"
#include "sqtt/Encoder/TraceText.h"
#include "sqtt/Table/Writers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace sqtt;

namespace {

class Views : public testing::Test {
protected:
  void SetUp() override {
    AssembledTrace Trace =
        assembleTrace(".format gfx942\nheader\n.kernel 0x10000\n.repeat 3\n"
                      "wave_start count=64\n.run salu_32 flat_rd\n.wait 100\n"
                      ".run immed message\nwave_end\n.end\n.pad\n");
    ASSERT_EQ(Trace.Error, "");
    int Descriptor = 0;
    SmallString<64> Path;
    ASSERT_FALSE(
        sys::fs::createTemporaryFile("views", "att", Descriptor, Path));
    Remover.setFile(Path);
    raw_fd_ostream(Descriptor, /*shouldClose=*/true)
        << toStringRef(Trace.Bytes);
    DispatchSelector Selector;
    Selector.Paths = {Path.str().str()};
    cantFail(Selection.select(Selector));
    Selection.Options.OnProgress = [this](uint64_t Bytes) {
      DecodedBytes += Bytes;
    };
  }

  std::vector<std::string> jsonOf(ArrayRef<View> Wanted) {
    DecodedBytes = 0;
    std::vector<std::string> Documents;
    for (const Table &Result : cantFail(runViews(Selection, Wanted))) {
      raw_string_ostream OS(Documents.emplace_back());
      writeJson(OS, Result[0]);
    }
    return Documents;
  }

  FileRemover Remover;
  DispatchSelection Selection;
  uint64_t DecodedBytes = 0;
};

TEST_F(Views, AllShareOneDecode) {
  jsonOf(waitsView());
  uint64_t OneDecode = DecodedBytes;
  ASSERT_NE(OneDecode, 0U);
  std::map<std::string, View> All = {
#define SQTT_VIEW(Name, Command, Description) {#Name, Name##View()},
#include "sqtt/TraceAnalysis/Views.def"
  };
  // It reads an engine again, once it knows which iteration is the median.
  ASSERT_EQ(All.erase("iteration"), 1U);
  jsonOf(to_vector<0>(make_second_range(All)));
  EXPECT_EQ(DecodedBytes, OneDecode);
}

TEST_F(Views, GiveTheSameTogetherAsAlone) {
  std::vector<View> Wanted = {hotspotsView(), loopsView(),   waitsView(),
                              barriersView(), summaryView(), infoView()};
  for (std::optional<uint64_t> Wave : {std::optional<uint64_t>(), {1}}) {
    Selection.TheSlice.Wave = Wave;
    for (auto [Alone, Together] : zip(Wanted, jsonOf(Wanted)))
      EXPECT_EQ(jsonOf(Alone).front(), Together);
  }
}

} // namespace
