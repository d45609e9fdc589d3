package llm

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"semvote/internal/usage"
)

// The providers.
const (
	Gemini = "gemini"
	Vertex = "vertex"
	OpenAI = "openai"
)

// An Endpoint says where a model is served. Only Model is required.
type Endpoint struct {
	Model    string
	Provider string // by default OpenAI where there is a BaseURL, else Gemini
	BaseURL  string

	// KeyEnv names the variable that holds the key. A provider's usual
	// variable is read unasked only for that provider's own address.
	KeyEnv string

	Concurrency int           // the most requests in flight
	Timeout     time.Duration // for one attempt
	Linger      time.Duration // how long a request in flight may outlive its context
}

// FromFlags returns the endpoint that a --model and --base-url pair names.
// The key for a base URL, if it needs one, is in SEMVOTE_API_KEY.
func FromFlags(model, baseURL string) Endpoint {
	e := Endpoint{Model: model, BaseURL: baseURL}
	if baseURL != "" && os.Getenv("SEMVOTE_API_KEY") != "" {
		e.KeyEnv = "SEMVOTE_API_KEY"
	}
	return e
}

// Resolve checks e and fills in its defaults. It needs no key and no network.
func (e Endpoint) Resolve() (Endpoint, error) {
	if e.Model == "" {
		return e, usage.Errorf("no model is named")
	}
	if e.Provider == "" {
		onVertex, _ := strconv.ParseBool(cmp.Or(os.Getenv("GOOGLE_GENAI_USE_ENTERPRISE"), os.Getenv("GOOGLE_GENAI_USE_VERTEXAI")))
		switch {
		case e.BaseURL != "":
			e.Provider = OpenAI
		case !strings.HasPrefix(strings.TrimPrefix(e.Model, "models/"), "gemini"):
			return e, usage.Errorf("%q is not a Gemini model: give its server's base URL, such as http://localhost:8080/v1", e.Model)
		case onVertex:
			e.Provider = Vertex
		default:
			e.Provider = Gemini
		}
	}
	if !slices.Contains([]string{Gemini, Vertex, OpenAI}, e.Provider) {
		return e, usage.Errorf("unknown provider %q: use gemini, vertex or openai", e.Provider)
	}
	if e.Provider == Vertex && (e.BaseURL != "" || e.KeyEnv != "") {
		return e, usage.Errorf("vertex takes its address and credentials from the environment, and no base URL or key")
	}
	// Neither message quotes its value, which may be a key in the wrong place.
	if u, err := url.Parse(e.BaseURL); e.BaseURL != "" &&
		(err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "") {
		return e, usage.Errorf("the base URL of %s must look like http://localhost:8080/v1, with no password or query", e.Model)
	}
	if strings.Trim(e.KeyEnv, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return e, usage.Errorf("the key variable of %s must be a name in capitals, such as MY_API_KEY, and not the key itself", e.Model)
	}
	if e.Concurrency < 0 || e.Timeout < 0 {
		return e, usage.Errorf("the concurrency and timeout of %s must be positive", e.Model)
	}
	if e.Provider == OpenAI {
		e.Concurrency = cmp.Or(e.Concurrency, 8) // a local server queues what it cannot serve, and sends no 429
	}
	e.Concurrency = cmp.Or(e.Concurrency, 128)
	e.Timeout = cmp.Or(e.Timeout, 10*time.Minute)
	return e, nil
}

const (
	geminiURL = "https://generativelanguage.googleapis.com"
	openAIURL = "https://api.openai.com/v1"
)

// access returns the address of a Gemini or OpenAI endpoint, and the key that
// may be sent there, if any.
func (e Endpoint) access() (baseURL, key string, err error) {
	own, moved, names := geminiURL, os.Getenv("GOOGLE_GEMINI_BASE_URL"), []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}
	if e.Provider == OpenAI {
		own, moved, names = openAIURL, os.Getenv("OPENAI_BASE_URL"), []string{"OPENAI_API_KEY"}
	}
	// Whoever moves the address in the environment pairs it with the key there.
	home := strings.TrimRight(cmp.Or(moved, own), "/")
	baseURL = strings.TrimRight(cmp.Or(e.BaseURL, home), "/")
	switch {
	case e.KeyEnv != "":
		names = []string{e.KeyEnv}
	case baseURL != home:
		return baseURL, "", nil
	}
	for _, name := range names {
		if key := strings.TrimSpace(os.Getenv(name)); key != "" {
			return baseURL, key, nil
		}
	}
	if e.Provider == OpenAI && e.KeyEnv == "" && baseURL != own {
		return baseURL, "", nil
	}
	return "", "", usage.Errorf("%s needs a key: set %s", e.Model, names[len(names)-1])
}
