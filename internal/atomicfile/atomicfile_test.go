package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func put(s string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, writeErr := io.WriteString(w, s)
		return errors.Join(writeErr, err)
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	if err := Write(path, put("old", nil)); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, put("half", io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("error = %v", err)
	}
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != "old" || len(entries) != 1 {
		t.Errorf("the folder holds %v, and the file %q", entries, got)
	}
}

func TestALinkAndPermissionsSurvive(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "log.csv"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Symlink(path, link)); err != nil {
		t.Skip("needs symbolic links:", err)
	}
	if err := Write(link, put("new", nil)); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Size() != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("the target is now %v, %v", info, err)
	}
}

func TestAMissingFolderIsNamed(t *testing.T) {
	err := Write(filepath.Join(t.TempDir(), "nowhere", "log.csv"), put("", nil))
	if err == nil || !strings.Contains(err.Error(), "nowhere does not exist") {
		t.Errorf("error = %v", err)
	}
}
