// Package examples holds the example that the binary can write out.
package examples

import "embed"

// PatchTask is the folder bounded-queue, the template of a C++ task.
//
//go:embed bounded-queue
var PatchTask embed.FS
