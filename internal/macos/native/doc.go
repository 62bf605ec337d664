// Package native binds Apple's frameworks through purego.
//
// Every function, variable and method is declared once, as a field of a table
// that tests compare with independent declarations. All calls run inside a
// [Scope], which supplies the thread, the autorelease pool and the deadline.
package native
