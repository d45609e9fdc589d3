package sandbox

import (
	"encoding/hex"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// attempt runs testdata/attempts.py and checks that all attempts share one fate.
func attempt(t *testing.T, p Policy, want string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root := t.TempDir()
	readable, scratch := filepath.Join(root, "readable"), filepath.Join(root, "scratch")
	must(os.Mkdir(readable, 0o755))
	must(os.Mkdir(scratch, 0o755))
	for _, name := range []string{"secret", "other", "readable/file"} {
		must(os.WriteFile(filepath.Join(root, name), []byte("text"), 0o600))
	}
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(err)
	defer tcp.Close()
	local, err := net.Listen("unix", filepath.Join(root, "socket"))
	must(err)
	defer local.Close()
	victim := exec.Command("sleep", "60")
	must(victim.Start())
	defer victim.Wait()
	defer victim.Process.Kill()

	code, err := os.ReadFile("testdata/attempts.py")
	must(err)
	filter := ""
	if p.Spawn {
		filter = hex.EncodeToString(ChildFilter())
	}
	p.Read, p.Write = []string{readable}, []string{scratch}
	cmd := python(t.Context(), t, &p, string(code),
		root, strconv.Itoa(tcp.Addr().(*net.TCPAddr).Port), strconv.Itoa(victim.Process.Pid), filter)
	out, err := output(t, cmd, p)
	if err != nil || !strings.HasSuffix(out, "exec: "+want) {
		t.Fatalf("%v\n%s", err, out)
	}
	for line := range strings.SplitSeq(out, "\n") {
		if !strings.HasSuffix(line, ": "+want) {
			t.Error(line)
		}
	}
}

// Without this, an attempt could be refused for some reason of its own.
func TestAttemptsSucceedUnconfined(t *testing.T) {
	attempt(t, Policy{Off: true}, "allowed")
}

func TestAttemptsFail(t *testing.T) {
	for abi := 1; abi <= 6; abi++ {
		t.Run(fmt.Sprint("ABI ", abi), func(t *testing.T) {
			t.Setenv("SEMVOTE_LANDLOCK_ABI", strconv.Itoa(abi))
			t.Run("alone", func(t *testing.T) { attempt(t, Policy{}, "refused") })
			t.Run("child", func(t *testing.T) { attempt(t, Policy{Spawn: true}, "refused") })
		})
	}
}
