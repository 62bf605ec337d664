// Package desktop is the seam between Deskhand and an operating system.
//
// A backend reports facts and fires primitives through the small interfaces
// gathered in [Platform]. Matching, pruning, waiting, routing and judging live
// above the seam and are written once.
//
// Every backend method is safe for concurrent use, returns by its context's
// deadline, and answers what it cannot do with an [Error] that gives the
// reason, never with an empty success.
package desktop
