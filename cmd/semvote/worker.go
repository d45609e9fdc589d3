package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"semvote/harness"
	"semvote/internal/usage"
)

func newWorker(a *app) *cobra.Command {
	var f execFlags
	var access harness.Access
	var join string
	cmd := &cobra.Command{
		Use:   "worker --join nats://HOST:PORT",
		Short: "Run candidates for a run on another machine, until stopped",
		Long:  "Run candidates for a run that was given --listen or --queue. Both read the same secret from SEMVOTE_TOKEN.",
		Example: `  semvote worker --join nats://127.0.0.1:4222
  semvote worker --join nats://lead.example:4222 --tls-ca ca.pem --jobs 16`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			if join == "" {
				return usage.Errorf("there is nothing to join: add --join nats://HOST:PORT")
			}
			access.Token = os.Getenv("SEMVOTE_TOKEN")
			err := harness.Work(cmd.Context(), join, access, harness.Options{Jobs: f.jobs, NoSandbox: f.noSandbox},
				func(news string) { fmt.Fprintln(a.stderr, news) })
			if cmd.Context().Err() != nil {
				return nil // being stopped is how a worker ends
			}
			return err
		},
	}
	cmd.Flags().StringVar(&join, "join", "", "the `URL` of the run's queue")
	registerDialing(cmd, &access)
	f.register(cmd)
	cmd.Flags().MarkHidden("json") // it prints no result
	return cmd
}

func registerDialing(cmd *cobra.Command, access *harness.Access) {
	cmd.Flags().StringVar(&access.CAFile, "tls-ca", "", "trust the queue if this authority's certificate `file` vouches for it")
	cmd.Flags().BoolVar(&access.NoTLS, "no-tls", false, "send the token, samples and hidden tests between machines unencrypted")
}

// fleetFlags spread a run over workers.
type fleetFlags struct {
	listen, queue string
	access        harness.Access
	noLocal       bool
}

func (f *fleetFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.listen, "listen", "", "let workers join at `HOST:PORT`; with --jobs 0 they do all the work")
	cmd.Flags().StringVar(&f.queue, "queue", "", "reach workers through your own NATS server at this `URL`")
	cmd.Flags().StringVar(&f.access.CertFile, "tls-cert", "", "the certificate `file` for --listen")
	cmd.Flags().StringVar(&f.access.KeyFile, "tls-key", "", "the private key `file` for --listen")
	registerDialing(cmd, &f.access)
}

func (f *fleetFlags) used() bool { return f.listen != "" || f.queue != "" }

func (f *fleetFlags) check() error {
	switch {
	case !f.used() && f.access == harness.Access{}:
		return nil
	case !f.used():
		return usage.Errorf("the TLS flags are for --listen or --queue: add one, or drop them")
	case f.listen != "" && f.queue != "":
		return usage.Errorf("--listen starts a server and --queue uses yours: give only one")
	}
	f.access.Token = os.Getenv("SEMVOTE_TOKEN")
	return f.access.Check()
}

func (f *fleetFlags) fleet(watch func([]harness.Worker)) *harness.Fleet {
	if !f.used() {
		return nil
	}
	return &harness.Fleet{Listen: f.listen, Queue: f.queue, Access: f.access, NoLocal: f.noLocal, Watch: watch}
}
