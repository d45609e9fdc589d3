// Package patch grades C++ patches against visible tests and a hidden oracle.
//
// A diff goes through four steps:
//
//	read    diff.go takes the hunks out of whatever a model wrote
//	apply   apply.go refuses files that are not the patch's to change; git does the rest
//	build   build.go compiles what changed; audit.go and symbols.go refuse tampering
//	run     run.go runs both programs, which pass only on the word of guard.cpp
//
// The patched code is untrusted from the preprocessor onwards. Every tool runs
// confined, in a copy of the tree that lacks the hidden test, which reaches the
// compiler through a pipe. What a patch did is a Result; an error is a fault of
// the task or of the machine.
package patch
