//===- Rows.cpp - Records that can be had as columns ----------------------===//

#include "Python/Rows.h"
#include "Python/NativeWork.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace sqtt::python;

int32_t Labels::numberOf(StringRef Text) {
  if (auto Known = Numbers.find(Text); Known != Numbers.end())
    return Known->second;
  if (!json::isUTF8(Text))
    return numberOf(json::fixUTF8(Text));
  Bytes += Text;
  Offsets.push_back(Bytes.size());
  return Numbers[Text] = Offsets.size() - 2;
}

const Column &Rows::column(size_t Index) {
  NativeWork Working;
  std::scoped_lock Guard(Lock);
  if (!Made.at(Index)) {
    auto Filled = std::make_unique<Column>();
    fill(Index, *Filled);
    Made[Index] = std::move(Filled);
  }
  return *Made[Index];
}
