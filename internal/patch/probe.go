package patch

import (
	"context"
	"os"
	"strings"

	"semvote/internal/usage"
)

// Probe builds and runs small programs the way that patches are graded: a right
// one must pass, and each sanitizer must stop a wrong one. It returns the
// compiler's version, or an error that names the mend.
func Probe(ctx context.Context, o Options) (string, error) {
	if _, err := findGit(); err != nil {
		return "", err
	}
	c, err := newToolchain(defaults(), o)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(c.work)
	if err := c.checkHealth(ctx); err != nil {
		return "", err
	}
	for name, bug := range map[string]string{
		"AddressSanitizer":           "int main() { int* p = new int(0); delete p; return *(volatile int*)p * 0; }",
		"UndefinedBehaviorSanitizer": "int main() { volatile int n = 2147483647; n = n + 1; }",
	} {
		failed, err := c.try(ctx, bug)
		if err != nil {
			return "", err
		}
		if failed == nil || failed.reason != Sanitizer {
			return "", usage.Errorf("%s's %s missed a bug that it must catch; set CXX to another compiler", c.cxx[0], name)
		}
	}
	version, failed, err := c.compile(ctx, compilation{args: []string{"--version"}})
	if failed != nil {
		return "", c.broken(failed)
	}
	version, _, _ = strings.Cut(version, "\n")
	return version, err
}

func (c *toolchain) try(ctx context.Context, program string) (*failure, error) {
	object, err := c.compileText(ctx, program, c.compileFlags()...)
	if err != nil {
		return nil, err
	}
	return c.linkAndRun(ctx, []string{object})
}

// checkHealth makes sure that an empty program passes, so that a missing
// library or a wrong flag is never put down to a patch.
func (c *toolchain) checkHealth(ctx context.Context) error {
	_, err := c.healthy.get("", func() (none struct{}, err error) {
		failed, err := c.try(ctx, "int main() {}")
		if failed != nil {
			err = c.broken(failed)
		}
		return none, err
	})
	return err
}

func (c *toolchain) broken(f *failure) error {
	return usage.Errorf("%s cannot build and run an empty program with the flags %q (%s); "+
		"mend the flags, install the sanitizers' libraries (libasan, libubsan) or set CXX",
		c.cxx[0], c.task.CXXFlags, f.detail)
}
