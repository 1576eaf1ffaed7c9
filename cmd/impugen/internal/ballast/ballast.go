// Package ballast spares a short command most of its garbage collections. It imports nothing, so that it is
// initialised before the packages that fill the heap at the start.
package ballast

// Bytes are never touched, so they take no memory. They count as live heap, so as much garbage may gather before a collection.
var Bytes = make([]byte, 24<<20)
