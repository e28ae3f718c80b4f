// What the engine and the tool say on the socket `snapshot` in the channel directory. The tool's side is
// xtask/src/runner/cloning/wire.rs.
//
// The first connection controls the pause. The engine sends a text, which is empty once it is paused and otherwise
// says why it cannot be. A byte from the tool ends the pause; if the connection closes instead, the tool has died.
//
// Each later connection asks for a clone with one text: fields that end in NUL, in groups that start with a letter.
//   e NAME=value                      set this variable
//   o descriptor flags offset path    open this file as that descriptor
//   h step                            restore a lock or a mapping, as held_files.c describes
//   l descriptor                      start this TCP server again
//   d path                            make this the working directory
// The answers are numbers: the clone's process id (or a negated errno), then its wait status.
//
// A number is an int32_t, and a text is its size as a number, then its bytes.
#pragma once

#include <stdint.h>
#include <sys/socket.h>

static inline void send_number(int connection, int32_t number) {
    send(connection, &number, sizeof number, MSG_NOSIGNAL);
}
