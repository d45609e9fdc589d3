// Package llmtest is a stand-in for model servers. It listens on loopback and
// speaks Gemini's protocol, batches included, and OpenAI's.
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Key is the API key that Env gives.
const Key = "llmtest-key-0123456789"

// A Call is one request for a reply, in either protocol.
type Call struct {
	Model       string
	Prompt      string
	Thinking    string // in lower case
	Temperature float64
	MaxTokens   int
	Seed        int
	Schema      string // JSON
	Key         string // the API key or bearer token
	Batched     bool
}

// An Answer is what the server does about a call.
type Answer struct {
	Text     string
	Thoughts string
	Finish   string // in the protocol's words; by default a normal stop
	Blocked  bool   // the prompt is refused

	Status     int           // an HTTP error instead, with Text as its message
	RetryAfter time.Duration // sent with Status
	Daily      bool          // a 429 for a daily quota instead
	Hang       bool          // nothing until the client gives up
	Cut        bool          // the connection drops in the middle of the body
}

// Tokens is how the server counts: a token for every four bytes begun.
func Tokens(text string) int { return (len(text) + 3) / 4 }

// A Server is a running stand-in.
type Server struct {
	URL string // Gemini's base URL; OpenAI's is URL + "/v1"

	web    *httptest.Server
	answer func(Call) Answer

	mu      sync.Mutex
	batches []*batch
	held    bool
	cuts    int
}

// New starts a server that lasts as long as the test. It calls answer
// concurrently.
func New(t testing.TB, answer func(Call) Answer) *Server {
	s := &Server{answer: answer}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("POST /v1beta/models/{call}", s.gemini)
	mux.HandleFunc("POST /v1beta1/projects/{p}/locations/{l}/publishers/google/models/{call}", s.gemini)
	mux.HandleFunc("GET /v1beta/batches", s.listBatches)
	mux.HandleFunc("GET /v1beta/batches/{id}", s.getBatch)
	s.web = httptest.NewServer(mux)
	s.URL = s.web.URL
	t.Cleanup(s.Close)
	return s
}

// Close stops the server, and waits for the calls that it has begun.
func (s *Server) Close() {
	s.web.CloseClientConnections()
	s.web.Close()
}

// Env returns the NAME=value pairs that point every provider at s.
func (s *Server) Env() []string {
	return []string{
		"GOOGLE_GEMINI_BASE_URL=" + s.URL, "GOOGLE_VERTEX_BASE_URL=" + s.URL, "OPENAI_BASE_URL=" + s.URL + "/v1",
		"GEMINI_API_KEY=" + Key, "OPENAI_API_KEY=" + Key, "GOOGLE_API_KEY=",
		"GOOGLE_GENAI_USE_VERTEXAI=false", "GOOGLE_GENAI_USE_ENTERPRISE=", "GOOGLE_CLOUD_PROJECT=",
	}
}

// Setenv sets Env for the length of the test.
func (s *Server) Setenv(t testing.TB) {
	for _, pair := range s.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

type object = map[string]any

// read decodes a request's body. It reads to the end, without which the
// server would not notice a client that gives up.
func read(w http.ResponseWriter, r *http.Request, into any) bool {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

func keyOf(r *http.Request) string {
	return r.Header.Get("X-Goog-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// send writes body, unless a says to fail on the way.
func send(w http.ResponseWriter, r *http.Request, a Answer, body object) {
	if a.Hang {
		<-r.Context().Done()
		return
	}
	data, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	w.Header().Set("Content-Type", "application/json")
	if a.Status != 0 {
		w.WriteHeader(a.Status)
	}
	if a.Cut {
		w.Write(data[:len(data)/2])
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	w.Write(data)
}
