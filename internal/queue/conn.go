package queue

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"semvote/internal/usage"
)

// Access says how a connection is secured. The token is always required, and
// so is TLS for any address but loopback, unless NoTLS is set.
type Access struct {
	Token             string
	CertFile, KeyFile string // the server's, for Listen
	CAFile            string // for Dial, in place of the system's authorities
	NoTLS             bool
}

// Check returns an error if a cannot be right for any address.
func (a Access) Check() error {
	switch {
	case a.Token == "":
		return usage.Errorf("SEMVOTE_TOKEN is not set: give the run and its workers the same long random secret")
	case (a.CertFile == "") != (a.KeyFile == ""):
		return usage.Errorf("--tls-cert and --tls-key go together: give both")
	case a.NoTLS && a.CertFile+a.CAFile != "":
		return usage.Errorf("--no-tls contradicts the other TLS flags: drop one or the other")
	}
	return nil
}

// needsTLS does not resolve names, whose meaning could change before we connect.
func (a Access) needsTLS(host string) bool {
	return !a.NoTLS && !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback()
}

// ErrUnreachable is wrapped by Dial's error when nothing answers.
var ErrUnreachable = errors.New("no NATS server answers")

// A Conn is a connection to a queue, which reconnects for as long as it is open.
type Conn struct {
	nc     *nats.Conn
	js     jetstream.JetStream
	server *server.Server // if it is embedded
}

// Listen starts a server in this process, with its files in dir, and connects to it.
func Listen(address, dir string, a Access) (*Conn, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil || port == 0 {
		return nil, usage.Errorf("--listen is %q: give HOST:PORT, such as 127.0.0.1:4222", address)
	}
	options := &server.Options{Host: host, Port: int(port), Authorization: a.Token, JetStream: true, StoreDir: dir, NoSigs: true}
	if a.CertFile != "" {
		cert, err := tls.LoadX509KeyPair(a.CertFile, a.KeyFile)
		if err != nil {
			return nil, usage.Errorf("reading --tls-cert and --tls-key: %w", err)
		}
		options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{cert}, MinVersion: tls.VersionTLS13}
	} else if a.needsTLS(host) {
		return nil, usage.Errorf("other machines can reach %s, so it needs TLS: add --tls-cert and --tls-key, or --no-tls on a network that you trust", address)
	}

	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	log := new(fatalLog)
	s.SetLogger(log, false, false)
	s.Start() // it returns once it listens, or has failed to
	err = log.err()
	if err == nil && !s.ReadyForConnections(time.Minute) {
		err = errors.New("it did not become ready")
	}
	var c *Conn
	if err == nil {
		c, err = connect("", a, nats.InProcessServer(s))
	}
	if err != nil {
		s.Shutdown()
		return nil, fmt.Errorf("starting the queue on %s: %w", address, err)
	}
	c.server = s
	return c, nil
}

// Dial connects to the server at a URL such as nats://host:4222.
func Dial(address string, a Access) (*Conn, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	if !strings.Contains(address, "://") {
		address = "nats://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.Contains(address, ",") || u.Scheme != "nats" && u.Scheme != "tls" {
		return nil, usage.Errorf("the queue's address must be one URL such as nats://HOST:PORT, with the secret in SEMVOTE_TOKEN and not in the URL")
	}
	var options []nats.Option
	switch {
	case a.CAFile != "":
		options = append(options, nats.RootCAs(a.CAFile))
	case a.needsTLS(u.Hostname()):
		options = append(options, nats.Secure())
	case !a.NoTLS: // a server on loopback must not send us elsewhere in the clear
		options = append(options, nats.IgnoreDiscoveredServers())
	}
	c, err := connect(address, a, options...)
	switch {
	case err == nil && !c.nc.AuthRequired():
		c.Close()
		return nil, usage.Errorf("%s lets anyone in, and so read hidden tests and send results: start it with the token in SEMVOTE_TOKEN", u.Host)
	case err == nil:
		return c, nil
	case errors.Is(err, nats.ErrAuthorization):
		return nil, usage.Errorf("%s refused the token: SEMVOTE_TOKEN must be the same for the run, its workers and the server", u.Host)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return nil, usage.Errorf("%s offers no TLS: give it a certificate, or add --no-tls on a network that you trust", u.Host)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return nil, usage.Errorf("%s is not trusted (%w): name its authority's certificate with --tls-ca", u.Host, err)
	case errors.Is(err, nats.ErrNoServers):
		err = ErrUnreachable
	}
	return nil, fmt.Errorf("connecting to %s: %w", u.Host, err)
}

func connect(address string, a Access, options ...nats.Option) (*Conn, error) {
	nc, err := nats.Connect(address, append(options,
		nats.Token(a.Token), nats.Name("semvote"), nats.Timeout(10*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(time.Second/2), nats.PingInterval(10*time.Second),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))...) // each call reports its own
	if err != nil {
		return nil, err
	}
	js, err := jetstream.New(nc, jetstream.WithDefaultTimeout(time.Minute))
	if err != nil {
		nc.Close()
		return nil, err
	}
	return &Conn{nc: nc, js: js}, nil
}

// Close ends the connection, and the server if it is embedded.
func (c *Conn) Close() {
	c.nc.Close()
	if c.server != nil {
		c.server.Shutdown()
		c.server.WaitForShutdown()
	}
}

// publish stores a message, with its payload in the run's object store if it is too large.
func (c *Conn) publish(ctx context.Context, subject string, header nats.Header, payload []byte) error {
	const headerRoom = 4 << 10
	if int64(len(payload)) > c.nc.MaxPayload()-headerRoom {
		name, err := c.put(ctx, header.Get(headerRun), payload)
		if err != nil {
			return err
		}
		header.Set(headerObject, name)
		payload = nil
	}
	_, err := c.js.PublishMsg(ctx, &nats.Msg{Subject: subject, Header: header, Data: payload})
	return err
}

// payload undoes publish.
func (c *Conn) payload(ctx context.Context, msg jetstream.Msg) ([]byte, error) {
	if name := msg.Headers().Get(headerObject); name != "" {
		return c.get(ctx, msg.Headers().Get(headerRun), name)
	}
	return msg.Data(), nil
}

func (c *Conn) put(ctx context.Context, run string, data []byte) (name string, err error) {
	name = hash(data)
	store, err := c.js.ObjectStore(ctx, bucket(run))
	if err != nil {
		return "", err
	}
	// Putting it again would pull its chunks from under a reader.
	if _, err = store.GetInfo(ctx, name); errors.Is(err, jetstream.ErrObjectNotFound) {
		_, err = store.PutBytes(ctx, name, data)
	}
	return name, err
}

func (c *Conn) get(ctx context.Context, run, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	store, err := c.js.ObjectStore(ctx, bucket(run))
	if err != nil {
		return nil, err
	}
	return store.GetBytes(ctx, name) // it checks the digest
}
