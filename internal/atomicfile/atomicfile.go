// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what fill writes. If fill or the disk
// fails, the file stays as it was. A replaced file keeps its permissions, and
// a symbolic link keeps pointing at it.
func Write(path string, fill func(io.Writer) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A device or pipe, such as /dev/stdout, must not be renamed over.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		return errors.Join(fillFile(f, path, fill), f.Close())
	}

	temp := filepath.Join(filepath.Dir(target), ".rpslab-"+rand.Text()[:10]+".tmp")
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer func() { _, _ = f.Close(), os.Remove(temp) }() // both are no-ops after success

	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fillFile(f, path, fill); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return cannotWrite(path, err)
	}
	if err := os.Rename(temp, target); err != nil {
		return cannotWrite(path, err)
	}
	SyncDir(filepath.Dir(target))
	return nil
}

// SyncDir makes a new or renamed entry of dir survive a power cut, on the
// systems that can.
func SyncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_, _ = d.Sync(), d.Close()
	}
}

func fillFile(f *os.File, path string, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	fillErr := fill(w)
	if err := w.Flush(); err != nil { // a write error sticks, so this also catches fill's
		return cannotWrite(path, err)
	}
	return fillErr
}

// cannotWrite names the user's path in place of the temporary one.
func cannotWrite(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", path, filepath.Dir(path))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
