//===- Engine.h - The decoder of one format ---------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_ENGINE_H
#define SQTT_LIB_DECODER_ENGINE_H

#include "Decoder/Tokens/TokenStream.h"
#include "Decoder/UserData.h"
#include "Decoder/WaveSlotTracker.h"

namespace sqtt {

/// Turns the tokens of one shader engine into records.
class Engine {
public:
  Engine(TraceFormat Format, bool HasHeader, Output &Out)
      : Out(Out), Stream(Format, HasHeader, Out.Summary.Found),
        Registers(Format, Out), ProfilerPackets(Format, Out),
        SlotTracker(Format, Out) {}
  virtual ~Engine() = default;

  /// Decodes every token that lies whole in \p In, and returns the offset of
  /// the first byte that it did not use.
  virtual uint64_t read(const Window &In) = 0;
  /// Has each wave hand on the records that can no longer change. With \p
  /// Commits, that includes all which it had at the previous commit.
  void flush(bool Commits) {
    // Tokens may report on the cycles just before their own time.
    constexpr int64_t MaxTokenLag = 64;
    int64_t Now = Stream.Clock - MaxTokenLag;
    Out.advanceWatermark(flushWaves(Commits) - MaxTokenLag, Now, Commits);
  }
  /// Hands on what is left, after the last window was read.
  virtual void finish() = 0;

  TokenStream &stream() { return Stream; }

protected:
  /// Returns the earliest time of any record or wave that is still held.
  virtual int64_t flushWaves(bool Commits) = 0;

  void note(Anomaly Kind, const Token &T) {
    Out.note(Kind, T.offset(), T.Time);
  }
  void addEvent(EventKind Kind, const Token &T) {
    Out.add(Event{T.Time, T.offset(), Kind, 0, 0, false, false, {}});
  }
  void addChange(WaveChange::Kind Kind, const Token &T, Pc Entry = {}) {
    if (Out.Options.Words)
      Out.add(WaveChange{Kind, placeOf(T), T.Time, T.offset(), Entry});
  }
  void addLoss(const Token &T) {
    note(Anomaly::PacketsLost, T);
    addEvent(EventKind::PacketLoss, T);
    addChange(WaveChange::Loss, T);
  }
  static RegisterWrite writeOf(const Token &T, uint64_t Me) {
    return {T.Time,
            T.offset(),
            static_cast<uint8_t>(Me & 1),
            static_cast<uint8_t>(T[Field::Pipe]),
            static_cast<uint32_t>(T[Field::Address]),
            static_cast<uint32_t>(T[Field::Data])};
  }
  SQTT_INLINE void addShaderData(const Token &T) {
    Out.add(ShaderData{T.Time, static_cast<uint32_t>(T[Field::Data]),
                       placeOf(T), T.kind() == TokenKind::ShaderDataImm,
                       T[Field::Source] != 0});
  }

  Output &Out;
  TokenStream Stream;
  ComputeRegisters Registers;
  UserData ProfilerPackets;
  WaveSlotTracker SlotTracker;
};

std::unique_ptr<Engine> makeGfx9Engine(bool HasHeader, Output &Out);
std::unique_ptr<Engine> makeRdnaEngine(TraceFormat Format, Output &Out);

} // namespace sqtt

#endif // SQTT_LIB_DECODER_ENGINE_H
