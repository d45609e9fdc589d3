package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	_ "time/tzdata" // for Pacific time on machines without zone files
)

// newHTTPClient returns a client to which every status but success is a
// *statusError. So both SDKs fail in the same way, and neither follows a
// redirect, which would carry the key to another host.
func newHTTPClient(connections int) *http.Client {
	return &http.Client{Transport: strictTransport{&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: time.Minute},
		MaxIdleConnsPerHost: connections,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: 30 * time.Second,
	}}}
}

type strictTransport struct{ next http.RoundTripper }

func (t strictTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil || resp.StatusCode < 300 {
		return resp, err
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // the status stands without it
	return nil, newStatusError(resp.StatusCode, resp.Header, body)
}

// A statusError is a server's answer other than a reply.
type statusError struct {
	code     int
	message  string
	wait     time.Duration // as the server asks
	daily    bool          // one of Gemini's quotas per day is used up
	noCredit bool
}

func newStatusError(code int, header http.Header, body []byte) *statusError {
	var parsed struct {
		Error struct {
			Message, Type string
			Details       []struct { // google.rpc.RetryInfo and QuotaFailure
				RetryDelay string
				Violations []struct{ QuotaID string }
			}
		}
	}
	_ = json.Unmarshal(body, &parsed) // any other body is shown as it is
	e := &statusError{
		code:     code,
		message:  cmp.Or(parsed.Error.Message, strings.TrimSpace(string(body))),
		noCredit: parsed.Error.Type == "insufficient_quota",
	}
	after := header.Get("Retry-After")
	if date, err := http.ParseTime(after); err == nil {
		e.wait = time.Until(date)
	} else {
		e.wait, _ = time.ParseDuration(after + "s")
	}
	for _, detail := range parsed.Error.Details {
		delay, _ := time.ParseDuration(detail.RetryDelay)
		e.wait = max(e.wait, delay)
		for _, v := range detail.Violations {
			if strings.Contains(v.QuotaID, "PerDay") {
				e.daily, e.message = true, v.QuotaID
			}
		}
	}
	return e
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%d %s: %s", e.code, http.StatusText(e.code), e.message)
}

// passing reports whether the same request may succeed later.
func (e *statusError) passing() bool {
	const cancelled = 499 // Google's status for a request that its own side gave up
	return e.code >= 500 || e.code == http.StatusRequestTimeout || e.code == cancelled
}

// quotaEnd reports whether a 429 is more than a passing rate limit, and when
// it ends, if that is known.
func (e *statusError) quotaEnd(now time.Time) (until time.Time, spent bool) {
	switch {
	case e.daily: // its retryDelay is short and means nothing
		pacific, _ := time.LoadLocation("America/Los_Angeles") // embedded above
		y, m, d := now.In(pacific).Date()
		return time.Date(y, m, d+1, 0, 0, 0, 0, pacific), true
	case e.wait > longestWait:
		return now.Add(e.wait), true
	}
	return time.Time{}, e.noCredit
}
