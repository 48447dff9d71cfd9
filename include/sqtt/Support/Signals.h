//===- Signals.h - Who handles Ctrl-C ---------------------------*- C++ -*-===//

#ifndef SQTT_SUPPORT_SIGNALS_H
#define SQTT_SUPPORT_SIGNALS_H

namespace sqtt {

/// While the libraries write a file or a folder, they handle the signals that
/// end a process, so as to remove what is unfinished. A process that has
/// handlers of its own calls this once, at its start.
void leaveSignalsToHost();
bool handlesSignals();

} // namespace sqtt

#endif
