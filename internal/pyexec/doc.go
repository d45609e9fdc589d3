// Package pyexec parses and runs untrusted Python in warm, confined CPython
// workers.
//
// A worker is a small parent process that forks a fresh child for each request.
// The child runs one program and sends back plain data; all timing, killing
// and judging happen here, out of its reach. What a program did is a [Result].
// A fault of the harness is an error, and never a Result.
//
// # Protocol
//
// The parent has four descriptors beside the standard ones, which lead to
// /dev/null. Integers are little-endian.
//
//	3 control  pipe to the parent: a uint32, the request's size, orders a fork
//	4 status   pipe from the parent: pairs of int32. First (0, 0) once warm;
//	           then for each child (pid, 0) and (killed by a signal, code)
//	5 request  read-only file: the marshalled pair (handler, arguments)
//	6 results  pipe from the child: frames
//
// A child reads its request and closes 3 to 5 before it runs any of it. A frame
// is a tag byte, a uint32 length, a uint64 of CPU nanoseconds, and the data:
//
//	r  ready: the child is confined; what follows may come from the program
//	f  fault: the worker's own code failed
//	l  loaded: the program's top level has run
//	v  value of the next call, in marshal version 2 (see package pyvalue)
//	e  exception, from loading or from the next call: type, NUL, message
//	x  the next call provably never ends
//
// A program can write frames of its own. For a call that gains it nothing: it
// could as well have returned those values. A statement, though, is judged in
// the program's own process, which can therefore claim that it raised nothing.
package pyexec
