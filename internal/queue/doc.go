// Package queue carries opaque jobs to workers, and their results back, on NATS
// JetStream. Delivery, redelivery and flow are JetStream's.
//
//	semvote.jobs.ENV.RUN  work-queue stream; the workers of one environment share a consumer
//	semvote.results.RUN   work-queue stream; the run's sender consumes it
//	semvote-RUN           object store: shared data and large payloads, by SHA-256
//	semvote.hello.ENV     a worker says that it is there; answered by each run of that environment
//	semvote.hello         answered by any run, with the environment that it needs
//
// ENV is a hash of the text that describes an environment, so a job never
// reaches a worker that could give a different result.
package queue

import (
	"crypto/sha256"
	"fmt"
	"time"
)

const (
	jobStream    = "SEMVOTE_JOBS"
	resultStream = "SEMVOTE_RESULTS"
	helloSubject = "semvote.hello"

	headerID     = "Semvote-Job"
	headerRun    = "Semvote-Run"
	headerObject = "Semvote-Object" // the payload is in the object store
	headerWorker = "Semvote-Worker"
	headerFailed = "Semvote-Failed" // the payload is an error's text

	helloEvery = time.Second

	// A job that was lost this often runs alone, so that it takes no others with
	// it. After maxLosses it is given up.
	suspectLosses = 2
	maxLosses     = 4
)

// ackWait is how long a worker may be silent before its jobs go to others.
var ackWait = 10 * time.Second

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// token makes any text fit for a subject or a name.
func token(text string) string { return hash([]byte(text))[:24] }

func bucket(run string) string { return "semvote-" + run }
