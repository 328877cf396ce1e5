// Package walker works out what a script could do before it runs.
//
// Every native method has a risk profile. The walker interprets a program's syntax
// tree over abstract values, following which classes, procs, Method objects and
// literal names can reach each variable and call, and returns an [Assessment]:
// every risky native that a run could reach, and how.
//
// The walker sees natives only through a [World]. A [History] carries what the
// earlier programs of one interpreter defined.
//
// # How the walker works
//
// A value is a small set of abstract objects: one for each class, for all the
// instances of a class, and for each literal, block and place that makes a
// container. Variables are cells, which only grow. An activation is a method or
// block body for one receiver and one block; it is evaluated again when a cell
// that it read has grown and it is called once more.
//
// Top-level statements run exactly once and in order, so each is evaluated until
// nothing changes and then never again. That keeps the work linear, and lets an
// unconditional definition or assignment replace an earlier one.
//
// Work and depth are bounded. Past a bound the walker gives up, and the
// assessment lists every risky native in the world.
package walker
