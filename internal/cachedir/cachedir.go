// Package cachedir names the folder that holds all of semvote's caches.
package cachedir

import (
	"os"
	"path/filepath"

	"semvote/internal/usage"
)

// Dir returns the absolute path of the named cache, which it creates, under
// SEMVOTE_CACHE or else under the user's cache folder.
func Dir(name string) (string, error) {
	root := os.Getenv("SEMVOTE_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", usage.Errorf("no cache folder: %w; name one in SEMVOTE_CACHE", err)
		}
		root = filepath.Join(user, "semvote")
	}
	dir := filepath.Join(root, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", usage.Errorf("cannot make the cache folder: %w; name another in SEMVOTE_CACHE", err)
	}
	return filepath.Abs(dir)
}
