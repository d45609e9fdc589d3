//go:build !linux

package pyexec

import (
	"context"
	"errors"
	"time"
)

var errUnsupported = errors.New("running candidates needs Linux: use a Linux machine, virtual machine or container; " +
	"compare, oracle-gap, report, explain and export work here on any run folder")

type worker struct{}

func startWorker(*Interpreter, Options) (*worker, error) { return nil, errUnsupported }

func (*worker) serve(context.Context, *batch, int) (time.Duration, error) { return 0, errUnsupported }

func (*worker) stop() error { return nil }
