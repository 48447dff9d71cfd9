//===- EncodingSweep.cpp - Bits that reach every opcode -------------------===//
//
// A disassembler wants unused fields to be zero and some others to have fixed
// values, so each opcode is tried with several sets of operands.
//
//===----------------------------------------------------------------------===//

#include "EncodingSweep.h"
#include <vector>

using namespace sqtt;
using namespace sqtt::test;

namespace {

/// Alternatives, of which an instruction has one.
using Choice = std::vector<InstructionWords>;

struct Encoding {
  uint32_t Prefix;
  std::vector<Choice> Choices;
};

} // namespace

constexpr uint32_t Literal = 0xFF, Literal64 = 0xFE, Sdwa = 0xF9, Dpp16 = 0xFA,
                   Dpp8 = 0xE9, Dpp8Inactive = 0xEA, Vgpr = 0x100;
constexpr uint32_t Constant = 0x12345678, Negative = 0xFFFFF000;
/// A control of DPP that only shuffles, and one that 64-bit operations allow.
constexpr uint32_t QuadPermute = 0xFF00E400, RowShare = 0xFF015100;

static Choice oneOf(unsigned Low, const std::vector<uint32_t> &Values) {
  Choice Alternatives(Values.size());
  for (size_t I = 0; I < Values.size(); ++I)
    Alternatives[I][Low / 32] = Values[I] << Low % 32;
  return Alternatives;
}

static Choice every(unsigned High, unsigned Low) {
  std::vector<uint32_t> Values(size_t(2) << (High - Low));
  for (size_t I = 0; I < Values.size(); ++I)
    Values[I] = I;
  return oneOf(Low, Values);
}

static std::vector<Encoding> scalarEncodings() {
  Choice TwoSources = {{0},
                       {0x0804},
                       {0x0800 | Literal, Constant},
                       {Literal << 8 | 4, Negative},
                       {Literal << 8 | 4, 4},
                       {Literal << 8 | 8, Constant},
                       {Literal << 8 | Literal, Constant},
                       {0x0800 | Literal64, Constant, 1},
                       {Literal64 << 8 | 4, Negative, 0xFFFFFFFF},
                       {Literal64 << 8 | 4, Constant, 0}};
  Choice OneSource = {{0},
                      {6},
                      {0x6A},
                      {0x7C},
                      {0x7D},
                      {0xC1},
                      {Literal, Constant},
                      {Literal64, Constant, 1}};
  Choice Destination = oneOf(16, {0, 4, 0x6A});
  Choice Immediate = oneOf(0, {0, 5, 0x7FFF, 0x8000, 0xFFE7});
  std::vector<uint32_t> BelowSopk(0x60), BelowSop1(0x1D);
  for (std::vector<uint32_t> *Opcodes : {&BelowSopk, &BelowSop1})
    for (size_t I = 0; I < Opcodes->size(); ++I)
      (*Opcodes)[I] = I;
  return {{0x80000000, {oneOf(23, BelowSopk), Destination, TwoSources}},
          {0xB0000000, {oneOf(23, BelowSop1), Destination, Immediate}},
          {0xBE800000, {every(15, 8), Destination, OneSource}},
          {0xBF000000, {every(22, 16), TwoSources}},
          {0xBF800000, {every(22, 16), Immediate}}};
}

static uint32_t sources(uint32_t First, uint32_t Second, uint32_t Third) {
  return Third << 18 | Second << 9 | First;
}

static Choice longOperands(TraceFormat Format) {
  constexpr uint32_t Exec = 0x7E;
  Choice Operands = {{0, 0},
                     {0, sources(Vgpr, 0, 0)},
                     {0, sources(0, Vgpr, 0)},
                     {0, sources(Vgpr, Vgpr, 0)},
                     {0, sources(Vgpr, Vgpr, Vgpr)},
                     {Exec, sources(Vgpr, Vgpr, 0)}};
  if (Format >= TraceFormat::Gfx10)
    Operands.insert(Operands.end(),
                    {{0, sources(Literal, 0, 0), Constant},
                     {0, sources(Vgpr, Literal, 0), Constant},
                     {0, sources(Vgpr, Vgpr, Literal), Constant},
                     {Exec, sources(Literal, Vgpr, 0), Constant}});
  if (Format >= TraceFormat::Gfx11)
    for (uint32_t Dpp : {Dpp16, Dpp8, Dpp8Inactive})
      Operands.insert(Operands.end(),
                      {{0, sources(Dpp, 0, 0), RowShare},
                       {0, sources(Dpp, Vgpr, Vgpr), RowShare},
                       {Exec, sources(Dpp, Vgpr, 0), RowShare}});
  return Operands;
}

static std::vector<Encoding> vectorEncodings(TraceFormat Format) {
  Choice Short = {{0, Constant},
                  {Vgpr, Constant},
                  {Literal, Constant},
                  {Literal64, Constant, 1},
                  {Dpp16, QuadPermute},
                  {Dpp16, RowShare},
                  {Dpp8, Constant << 8},
                  {Dpp8Inactive, Constant << 8},
                  {Sdwa, 0},
                  {Sdwa, 0x00060600},
                  {Sdwa, 0x06060600}};
  // The high halves of packed sources are selected even where there are none.
  Choice HighHalves = {{0}, {1 << 14}, {1 << 14, 3U << 27}};
  Choice Long = longOperands(Format);
  bool IsGfx9 = Format == TraceFormat::Gfx9;
  std::vector<Encoding> Encodings = {
      {0x00000000, {every(30, 25), Short}},
      {0x7C000000, {every(24, 17), Short}},
      {0x7E000000, {every(16, 9), Short}},
      {IsGfx9 ? 0xD0000000 : 0xD4000000, {every(25, 16), Long}},
      {IsGfx9 ? 0xD3800000 : 0xCC000000,
       {every(IsGfx9 ? 22 : 23, 16), HighHalves, Long}}};

  // A load of scales, and a matrix instruction after it.
  Choice Scales = {{0, sources(Vgpr, Vgpr, 0)}, {0, sources(Vgpr, Vgpr, Vgpr)}};
  Choice Factors = oneOf(96, {sources(Vgpr, Vgpr, Vgpr)});
  if (IsGfx9)
    Encodings.push_back({0xD3AC0000,
                         {Scales, oneOf(64, {0xD3800000}), every(86, 80),
                          every(75, 75), Factors}});
  if (Format == TraceFormat::Gfx1250) {
    // Only opcode 0x33 names its formats where the others select high halves.
    Choice Second = every(87, 80);
    for (InstructionWords &Words : Second)
      if (Words[2] >> 16 != 0x33)
        Words = {0, 0, Words[2] | 1 << 14, 3U << 27};
    Encodings.push_back({0xCC000000,
                         {oneOf(16, {0x35, 0x3A}), Scales,
                          oneOf(64, {0xCC000000}), Second, Factors}});
  }
  return Encodings;
}

/// Those of the vector ALU that are the same at both wave sizes, and exports.
static std::vector<Encoding> otherVectorEncodings(TraceFormat Format) {
  if (Format == TraceFormat::Gfx9)
    return {{0xD4000000, {every(17, 16)}}, {0xC4000000, {every(12, 10)}}};
  std::vector<Encoding> Encodings = {{0xF8000000, {every(13, 10)}}};
  if (Format == TraceFormat::Gfx10) {
    Encodings.push_back({0xC8000000, {every(17, 16)}});
    return Encodings;
  }
  Choice Pair = {{Vgpr, Vgpr, Constant},
                 {Literal, Vgpr, Constant},
                 {Vgpr, Literal, Constant}};
  Encodings.push_back({0xC8000000, {every(25, 17), Pair}});
  Encodings.push_back(
      {0xCD000000, {every(22, 16), {{0, sources(Vgpr, Vgpr, Vgpr)}}}});
  Encodings.push_back({0xCE000000, {every(21, 20)}});
  Encodings.push_back({0xCF000000, {every(23, 12), {{Vgpr, Vgpr}}}});
  return Encodings;
}

static std::vector<Encoding> memoryEncodings(TraceFormat Format) {
  if (Format >= TraceFormat::Gfx12) {
    Choice Base = oneOf(0, {0, 0x7C}), Returns = oneOf(52, {0, 1});
    Choice Image = {{1 << 22},
                    {3 << 22 | 1},
                    {15 << 22 | 2},
                    {15 << 22 | 0x10},
                    {15 << 22 | 0x50},
                    {1 << 22 | 1, 0x7C000000, 0},
                    {1 << 22 | 1, 0x7C000000, 0x7C7C0000}};
    return {{0xF4000000, {every(20, 13), oneOf(57, {0, 0x7C})}},
            {0xD8000000, {every(25, 18)}},
            {0xEC000000,
             {every(25, 24), every(21, 14), Base, Returns, every(49, 49)}},
            {0xC4000000,
             {every(21, 14), Base, Returns, every(63, 62), every(55, 54)}},
            {0xD0000000, {every(21, 14), Image}},
            {0xE4000000, {every(21, 14), Image}}};
  }
  bool IsGfx9 = Format == TraceFormat::Gfx9;
  bool IsGfx11 = Format == TraceFormat::Gfx11;
  uint32_t Off = IsGfx9 ? 0x7F : IsGfx11 ? 0x7C : 0x7D;
  Choice Segment = oneOf(IsGfx11 ? 16 : 14, {0, 1, 2});
  Choice FlatModes = {{0}, {1 << 13}, {IsGfx11 ? 1U << 14 : 1U << 16}};
  if (IsGfx11)
    FlatModes.push_back({0, 1 << 23});
  // Bits 2:0 hold the count of further words, and on gfx10 part of the opcode.
  Choice ImageWords = every(IsGfx9 ? 0 : 2, 0);
  Choice Image = {{0x100}, {0x1308}, {0x9F00}, {0x8F80}};
  return {
      {IsGfx9 ? 0xC0000000 : 0xF4000000,
       {every(25, 18), every(17, 16), oneOf(57, {0, Off})}},
      {0xD8000000, {every(25, 16)}},
      {0xDC000000, {every(24, 18), Segment, FlatModes, oneOf(48, {0, Off})}},
      {0xE0000000,
       {every(25, 18), every(14, 14), every(16, 16), every(12, 12)}},
      {0xE8000000, {every(18, 15), every(53, 53)}},
      {0xF0000000, {every(25, 18), ImageWords, Image}}};
}

static void
combine(const Choice *Next, const Choice *End, const InstructionWords &SoFar,
        const std::function<void(const InstructionWords &)> &Visit) {
  if (Next == End)
    return Visit(SoFar);
  for (InstructionWords Words : *Next) {
    for (size_t I = 0; I < Words.size(); ++I)
      Words[I] |= SoFar[I];
    combine(Next + 1, End, Words, Visit);
  }
}

void test::sweepEncodings(
    TraceFormat Format, bool OnlyWaveSized,
    const std::function<void(const InstructionWords &)> &Visit) {
  auto Sweep = [&](const std::vector<Encoding> &Encodings) {
    for (const auto &[Prefix, Choices] : Encodings)
      combine(Choices.data(), Choices.data() + Choices.size(), {Prefix}, Visit);
  };
  Sweep(vectorEncodings(Format));
  if (OnlyWaveSized)
    return;
  Sweep(scalarEncodings());
  Sweep(otherVectorEncodings(Format));
  Sweep(memoryEncodings(Format));
}
