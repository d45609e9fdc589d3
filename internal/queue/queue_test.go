package queue

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"semvote/internal/testenv"
	"semvote/internal/usage"
)

var secret = Access{Token: "secret"}

func listen(t testing.TB, a Access) (*Sender, string) {
	address := testenv.FreeAddress(t)
	c, err := Listen(address, t.TempDir(), a)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	s, err := c.Open(t.Context(), "run", "env")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s, address
}

func dial(t testing.TB, address string) *Conn {
	c, err := Dial(address, secret)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func work(t testing.TB, c *Conn, handle Handler) {
	var wg sync.WaitGroup
	wg.Go(func() { c.Work(t.Context(), Service{Name: "w", Env: "env", Cores: 2, Handle: handle}) })
	t.Cleanup(wg.Wait)
}

func shortAckWait(t *testing.T) {
	old := ackWait
	ackWait = 500 * time.Millisecond
	t.Cleanup(func() { ackWait = old })
}

func TestPayloadsOverTheMessageLimit(t *testing.T) {
	s, address := listen(t, secret)
	shared, job := bytes.Repeat([]byte("s"), 3<<20), bytes.Repeat([]byte("j"), 2<<20)
	name, err := s.Share(t.Context(), shared)
	if err != nil {
		t.Fatal(err)
	}
	work(t, dial(t, address), func(_ context.Context, job []byte, fetch func(string) ([]byte, error)) ([]byte, error) {
		data, err := fetch(name)
		return append(data, job...), err
	})
	if got, err := s.Do(t.Context(), "1", job); err != nil || !bytes.Equal(got, append(shared, job...)) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestALongJobIsNotRedelivered(t *testing.T) {
	shortAckWait(t)
	s, address := listen(t, secret)
	var calls atomic.Int32
	work(t, dial(t, address), func(context.Context, []byte, func(string) ([]byte, error)) ([]byte, error) {
		calls.Add(1)
		time.Sleep(3 * ackWait)
		return nil, nil
	})
	if _, err := s.Do(t.Context(), "1", nil); err != nil || calls.Load() != 1 {
		t.Errorf("%d calls, %v", calls.Load(), err)
	}
}

func TestAJobThatKillsWorkersFailsAlone(t *testing.T) {
	shortAckWait(t)
	s, address := listen(t, secret)
	var wg sync.WaitGroup
	t.Cleanup(wg.Wait)
	wg.Go(func() {
		for range 2 * maxLosses {
			c, err := Dial(address, secret)
			if err != nil {
				return
			}
			ctx, die := context.WithCancel(t.Context())
			c.Work(ctx, Service{Name: "w", Env: "env", Cores: 2, Handle: func(_ context.Context, job []byte, _ func(string) ([]byte, error)) ([]byte, error) {
				if time.Sleep(50 * time.Millisecond); string(job) == "poison" {
					c.Close()
					die()
				}
				time.Sleep(50 * time.Millisecond)
				return job, nil
			}})
			die()
			c.Close()
		}
	})
	var jobs sync.WaitGroup
	for _, job := range []string{"a", "poison", "b"} {
		jobs.Go(func() {
			got, err := s.Do(t.Context(), job, []byte(job))
			if job == "poison" && !errors.As(err, new(*JobError)) || job != "poison" && string(got) != job {
				t.Errorf("%s: %q, %v", job, got, err)
			}
		})
	}
	jobs.Wait()
}

func TestARepeatedResultIsHarmless(t *testing.T) {
	s, address := listen(t, secret)
	c := dial(t, address)
	work(t, c, func(ctx context.Context, job []byte, _ func(string) ([]byte, error)) ([]byte, error) {
		return job, c.publish(ctx, "semvote.results."+s.run, map[string][]string{headerID: {string(job)}}, job)
	})
	for i := range 20 {
		if got, err := s.Do(t.Context(), fmt.Sprint(i), fmt.Append(nil, i)); err != nil || string(got) != fmt.Sprint(i) {
			t.Fatalf("job %d: %q, %v", i, got, err)
		}
	}
}

func TestALateAcknowledgementDropsNoJobOfARestartedRun(t *testing.T) {
	address := testenv.FreeAddress(t)
	// start starts a run with one job on its queue.
	start := func(job string) (*Conn, jetstream.Stream) {
		c, err := Listen(address, t.TempDir(), secret)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(c.Close)
		s, err := c.Open(t.Context(), "run", "env")
		if err == nil {
			err = c.publish(t.Context(), s.subject, map[string][]string{headerID: {job}}, []byte(job))
		}
		stream, streamErr := c.js.Stream(t.Context(), jobStream)
		if err = errors.Join(err, streamErr); err != nil {
			t.Fatal(err)
		}
		return c, stream
	}
	take := func(c *Conn) jetstream.Msg {
		var consumer jetstream.Consumer
		for range 5 {
			if msg := c.next(t.Context(), &consumer, "env"); msg != nil {
				return msg
			}
		}
		t.Fatal("no job is left on the queue")
		return nil
	}
	killed, _ := start("old")
	acknowledgement := take(killed).Reply()
	killed.Close()

	restarted, stream := start("new")
	take(restarted) // by a worker that dies
	if _, err := restarted.nc.Request(acknowledgement, []byte("+ACK"), 10*time.Second); err != nil {
		t.Fatal(err)
	}
	if info, err := stream.Info(t.Context()); err != nil || info.State.Msgs != 1 {
		t.Errorf("the queue holds %+v, %v", info, err)
	}
}

func TestRefusals(t *testing.T) {
	_, address := listen(t, secret)
	open, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true})
	if err != nil {
		t.Fatal(err)
	}
	open.Start()
	defer open.Shutdown()

	errOf := func(_ *Conn, err error) error { return err }
	for want, err := range map[string]error{
		"refused the token":        errOf(Dial(address, Access{Token: "wrong"})),
		"SEMVOTE_TOKEN is not set": errOf(Dial(address, Access{})),
		"offers no TLS":            errOf(Dial("tls://"+address, secret)),
		"lets anyone in":           errOf(Dial(open.ClientURL(), secret)),
		"not in the URL":           errOf(Dial("nats://secret@"+address, secret)),
		"needs TLS":                errOf(Listen(":4222", t.TempDir(), secret)),
		"give HOST:PORT":           errOf(Listen("4222", t.TempDir(), secret)),
		"the run needs env":        dial(t, address).Work(t.Context(), Service{Env: "other", Cores: 1}),
	} {
		if !usage.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret@") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := Listen(address, t.TempDir(), secret); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("on a port in use: %v", err)
	}
	for host, want := range map[string]bool{"127.0.0.9": false, "::1": false, "localhost": false, "": true, "0.0.0.0": true, "localhost.example": true} {
		if secret.needsTLS(host) != want {
			t.Errorf("needsTLS(%q) is not %v", host, want)
		}
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate, which is valid on loopback
	lender.Close()
	cert := lender.TLS.Certificates[0]
	key, _ := x509.MarshalPKCS8PrivateKey(cert.PrivateKey)
	a := Access{Token: "secret", CertFile: filepath.Join(t.TempDir(), "cert"), KeyFile: filepath.Join(t.TempDir(), "key")}
	os.WriteFile(a.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Certificate[0]}), 0o600)
	os.WriteFile(a.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)
	s, address := listen(t, a)

	if _, err := Dial(address, secret); err == nil || !strings.Contains(err.Error(), "--tls-ca") {
		t.Errorf("with an unknown authority: %v", err)
	}
	c, err := Dial(address, Access{Token: "secret", CAFile: a.CertFile})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	work(t, c, echo)
	if got, err := s.Do(t.Context(), "1", []byte("job")); string(got) != "job" {
		t.Errorf("%q, %v", got, err)
	}
}

func echo(_ context.Context, job []byte, _ func(string) ([]byte, error)) ([]byte, error) {
	return job, nil
}
