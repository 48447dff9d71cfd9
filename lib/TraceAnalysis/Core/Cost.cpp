//===- Cost.cpp - A wave's cycles, divided among its records --------------===//

#include "TraceAnalysis/Core/Cost.h"

using namespace sqtt;

std::string_view sqtt::categoryName(Category Kind, InstClass Class) {
  switch (Class) {
  case InstClass::Matrix:
  case InstClass::ScaledMatrix:
    return Kind == Category::Valu ? "matrix" : nameOf(Kind);
  case InstClass::Wait:
    return "wait";
  case InstClass::Barrier:
  case InstClass::BarrierSignal:
  case InstClass::BarrierWait:
    return "barrier";
  default:
    return nameOf(Kind);
  }
}

std::set<std::string_view> sqtt::allCategoryNames() {
  std::set<std::string_view> Names = {"matrix", "wait", "barrier"};
  for (unsigned Kind = 0; Kind < CategoryCount; ++Kind)
    Names.insert(nameOf(static_cast<Category>(Kind)));
  return Names;
}
