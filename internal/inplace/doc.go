// Package inplace empties a buffer of one array while another is written over it. It knows no ranks.
//
// The work goes in rounds. In each, some boxes of the old array are packed into a stage, from where the caller
// sends them on, and then the caller writes some spans of the new array. Old data in those spans whose round is
// still to come is first moved aside, into holes that earlier rounds have left. A hole is picked that the new array
// will not need before that round, so most data is moved aside once at most, and about half never is.
//
// All of that is worked out once, as lists of copies. If the boxes lie in runs too short for such lists,
// or have padding between them, a first pass regroups the old array by round, one panel at a time.
//
// The lists of a [Plan] grow with the boxes times the rounds, and it needs spare room where the spans hold more than
// is written. A [Lean] has neither cost, and makes one more pass.
package inplace
