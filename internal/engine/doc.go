// Package engine moves the items that a plan selects from one rank's arrays to another's.
//
// A pattern describes what moves: for each neighbour, a [Selection] of its source array and one of
// its destination. The engine decides how, for each pair of ranks and in each call:
//
//   - A small message, and any message to another node, is packed and sent as the call starts.
//   - Otherwise the two ranks first exchange a ready note, which offers each other the addresses of what
//     the other can reach. If the source is on offer the receiver pulls, or if the destination is the
//     sender pushes: one kernel, one pass. A done note then releases the buffer.
//   - If neither is, pieces go through the sender's ring of chunks, with both ends working at once.
//
// That is the method Auto. Each other [Method] sends everything as packed segments, and is a recipe of a few choices.
//
// The engine knows no pattern, and no pattern sends a message.
package engine
