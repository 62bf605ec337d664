// Package soak holds the endurance tests: many clients at once, processes killed
// at random moments, and random changes that a reused read must never miss.
// `make test` runs them briefly and `make soak` at length; flags set the sizes.
package soak
