package llm

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"semvote/internal/llm/llmtest"
	"semvote/internal/usage"
)

// keyEcho starts a stand-in that replies with the key it was sent.
func keyEcho(t *testing.T) *llmtest.Server {
	return llmtest.New(t, func(c llmtest.Call) llmtest.Answer { return llmtest.Answer{Text: c.Key} })
}

func TestKeyGoesOnlyToItsOwnHost(t *testing.T) {
	home, other := keyEcho(t), keyEcho(t)
	home.Setenv(t)
	t.Setenv("OPENAI_ADMIN_KEY", "admin")
	t.Setenv("SEMVOTE_API_KEY", "chosen\r\n")
	for _, tt := range []struct {
		endpoint Endpoint
		want     string
	}{
		{FromFlags("gemini-x", ""), llmtest.Key},
		{FromFlags("m", other.URL+"/v1/"), "chosen"},
		{Endpoint{Model: "m", BaseURL: home.URL + "/v1"}, llmtest.Key},
		{Endpoint{Model: "m", BaseURL: other.URL + "/v1"}, ""},
		{Endpoint{Model: "m", BaseURL: other.URL, Provider: Gemini}, "none"},
	} {
		if reply, err := open(t, tt.endpoint).Generate(t.Context(), Request{Prompt: "p"}); err != nil || reply.Text != tt.want {
			t.Errorf("%+v: the server got key %q (error %v), want %q", tt.endpoint, reply.Text, err, tt.want)
		}
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		other, calls := script(t, llmtest.Answer{Text: "hello"})
		home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
		}))
		defer home.Close()
		t.Setenv("GOOGLE_GEMINI_BASE_URL", home.URL)
		t.Setenv("OPENAI_BASE_URL", home.URL+"/v1")
		if _, err := open(t, e).Generate(t.Context(), Request{Prompt: "p"}); !usage.Is(err) || calls.Load() != 0 {
			t.Errorf("got %v, and the other host %d calls", err, calls.Load())
		}
	})
}

func TestRejectionIsToldWithoutTheKey(t *testing.T) {
	eachProvider(t, func(t *testing.T, e Endpoint) {
		_, calls := script(t, llmtest.Answer{Status: 401, Text: "\x1b[2Jbad key " + llmtest.Key})
		_, err := open(t, e).Generate(t.Context(), Request{Prompt: "p"})
		if !usage.Is(err) || !strings.Contains(err.Error(), `\x1b[2Jbad key [key]`) || calls.Load() != 1 {
			t.Errorf("got %v after %d calls", err, calls.Load())
		}
	})
}

func TestVertex(t *testing.T) {
	keyEcho(t).Setenv(t)
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`)
	}))
	defer tokens.Close()
	// With a credentials file named, the SDK does not look for a metadata server.
	credentials, _ := json.Marshal(map[string]string{
		"type": "external_account_authorized_user", "token_url": tokens.URL,
		"client_id": "id", "client_secret": "secret", "refresh_token": "refresh",
	})
	file := filepath.Join(t.TempDir(), "credentials.json")
	if err := os.WriteFile(file, credentials, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", file)
	t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
	t.Setenv("GOOGLE_CLOUD_PROJECT", "project")
	t.Setenv("GEMINI_API_KEY", "")
	if reply, err := open(t, Endpoint{Model: "gemini-x"}).Generate(t.Context(), Request{Prompt: "p"}); err != nil || reply.Text != "granted" {
		t.Errorf("the server got token %q (error %v)", reply.Text, err)
	}
}

func TestBadEndpoints(t *testing.T) {
	keyEcho(t).Setenv(t)
	t.Setenv("GEMINI_API_KEY", "")
	for want, e := range map[string]Endpoint{
		"set GEMINI_API_KEY":       {Model: "gemini-x"},
		"set UNSET_KEY":            {Model: "m", Provider: OpenAI, KeyEnv: "UNSET_KEY"},
		"set GOOGLE_CLOUD_PROJECT": {Model: "gemini-x", Provider: Vertex},
		"not a Gemini model":       {Model: "qwen"},
		"unknown provider":         {Model: "m", Provider: "acme"},
		"must look like":           {Model: "m", BaseURL: "localhost:8080"},
		"no password":              {Model: "m", BaseURL: "http://me:secret@localhost/v1"},
		"not the key itself":       {Model: "gemini-x", KeyEnv: "sk-secret"},
	} {
		if _, err := Open(t.Context(), e); !usage.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v, want %q", e, err, want)
		}
	}
}
