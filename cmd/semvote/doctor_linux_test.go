package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"semvote/cmd/semvote/internal/doctor"
)

func TestDoctor(t *testing.T) {
	const secret = "s3cr3t"
	type want struct {
		status doctor.Status
		detail string
	}
	for _, c := range []struct {
		name string
		env  map[string]string
		flag string
		exit int
		want map[string]want
	}{
		{"healthy", map[string]string{"GEMINI_API_KEY": secret}, "", 0, map[string]want{
			"sandbox":      {doctor.OK, "could not read your files, write to them, use the network, signal a process, start one"},
			"Gemini key":   {doctor.OK, "GEMINI_API_KEY"},
			"worker token": {doctor.Absent, "set SEMVOTE_TOKEN"},
			"mbpp+":        {doctor.Absent, "SEMVOTE_DATA"},
			"C++":          {doctor.Absent, "only for semvote patch"},
		}},
		{"unconfined", nil, "--no-sandbox", 1, map[string]want{
			"sandbox": {doctor.Failed, "could read your files, write to them, use the network, signal a process, start one"},
		}},
		{"no Landlock", map[string]string{"SEMVOTE_LANDLOCK_ABI": "0"}, "", 1, map[string]want{
			"Python":  {doctor.OK, "3."},
			"sandbox": {doctor.Failed, "Linux 5.13"},
		}},
		{"no Python", map[string]string{"SEMVOTE_PYTHON": "no-such-python"}, "", 1, map[string]want{
			"Python":  {doctor.Failed, "SEMVOTE_PYTHON"},
			"sandbox": {doctor.Skipped, ""},
		}},
		{"wrong folders", map[string]string{"SEMVOTE_DATA": ".", "SEMVOTE_CACHE": "/dev/null/cache"}, "", 1, map[string]want{
			"humaneval+": {doctor.Failed, "HumanEvalPlus.jsonl"},
			"cache":      {doctor.Failed, "SEMVOTE_CACHE"},
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("SEMVOTE_CACHE", t.TempDir())
			t.Setenv("SEMVOTE_DATA", "")
			t.Setenv("SEMVOTE_TOKEN", "")
			t.Setenv("CXX", "no-such-compiler") // package patch tests its own probe
			for name, value := range c.env {
				t.Setenv(name, value)
			}
			var out bytes.Buffer
			exit := semvote(t.Context(), strings.Fields("doctor --json "+c.flag), &out, &out)
			var findings []doctor.Finding
			if err := json.Unmarshal(out.Bytes(), &findings); err != nil || exit != c.exit || strings.Contains(out.String(), secret) {
				t.Fatalf("exit %d, %v:\n%s", exit, err, &out)
			}
			got := map[string]doctor.Finding{}
			for _, f := range findings {
				got[f.Check] = f
			}
			for check, want := range c.want {
				if f := got[check]; f.Status != want.status || !strings.Contains(f.Detail, want.detail) {
					t.Errorf("%s: got %v, want %v", check, f, want)
				}
			}
		})
	}
}
