package recorder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrLocked says that another process is writing there.
var ErrLocked = errors.New("another rpslab is recording there")

// Lock makes the caller the only writer of path until it calls release, or
// dies. The lock is a hidden file beside path: one on the log itself would be
// lost in an atomic rewrite, and would keep readers out on Windows.
func Lock(path string) (release func(), err error) {
	if isDevice(path) {
		return func() {}, nil
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	name := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock")
	for {
		lock := flock.New(name, flock.SetPermissions(0o666)) // one left by a crash must not shut out other users
		switch locked, err := lock.TryLock(); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("cannot save to %s: the folder %s does not exist; create it first", path, filepath.Dir(path))
		case err != nil:
			return nil, cannotSave(path, err)
		case !locked:
			return nil, fmt.Errorf("%s is in use: %w", path, ErrLocked)
		}
		// The last holder may have removed the file between our opening and locking it.
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(cannotSave(path, err), lock.Unlock())
		}
		if current, err := os.Stat(name); err == nil && os.SameFile(held, current) {
			return func() { unlock(lock) }, nil
		}
		_ = lock.Unlock()
	}
}

// unlock ignores errors, since a lock ends with its process anyway.
func unlock(lock *flock.Flock) {
	removed := os.Remove(lock.Path()) == nil
	_ = lock.Unlock()
	if !removed { // Windows removes no file that is open
		_ = os.Remove(lock.Path())
	}
}
