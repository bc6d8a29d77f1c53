package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpslab/rpslab/reports/notebook"
)

// A memory holds the results of a notebook's last run, so that --watch reruns
// only the commands whose words or files have changed.
type memory struct {
	last, current map[string]recollection
	files         stamps // all that this run rests on
	asked, ran    int    // commands in this run, and those that were not recalled
}

type recollection struct {
	output notebook.Output
	files  stamps
}

// begin starts a run. What the run does not ask for is forgotten after it.
func (m *memory) begin() {
	*m = memory{last: m.current, current: map[string]recollection{}, files: stamps{}}
}

// recall returns a command's earlier result if it stands, and otherwise runs
// it. A failure is never kept, since its cause may lie elsewhere.
func (m *memory) recall(args []string, run func() (notebook.Output, stamps, error)) (_ notebook.Output, err error) {
	m.asked++
	key := strings.Join(args, "\x00")
	r, known := m.last[key]
	if !known || r.files.changed() {
		m.ran++
		r.output, r.files, err = run()
	}
	maps.Copy(m.files, r.files)
	if err == nil {
		m.current[key] = r
	}
	return r.output, err
}

// stamps holds the state of files and folders, by absolute path.
type stamps map[string]string

func (s stamps) add(name string) {
	if path, err := filepath.Abs(name); err == nil {
		s[path] = stamp(path)
	}
}

func (s stamps) changed() bool {
	for path, was := range s {
		if stamp(path) != was {
			return true
		}
	}
	return false
}

// stamp sums up a file by its size and time, or a folder by those of the files
// in it that could be logs. It is "" for what does not exist.
func stamp(path string) string {
	var b strings.Builder
	add := func(name string) (isFolder bool) {
		info, err := os.Stat(name)
		if err == nil && !info.IsDir() {
			fmt.Fprintln(&b, name, info.Size(), info.ModTime().UnixNano())
		}
		return err == nil && info.IsDir()
	}
	if !add(path) {
		return b.String()
	}
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !isRemakeable(name) && extension(name) != ".md":
			add(filepath.Join(path, name))
		}
		return nil // what cannot be listed is left out, and shows when it is read
	})
	return b.String()
}

// A watchedFS adds the images that a notebook asks for to what a run rests on.
type watchedFS struct {
	root   fs.FS
	memory *memory
}

func (w watchedFS) Open(name string) (fs.File, error) { return w.root.Open(name) }

func (w watchedFS) Stat(name string) (fs.FileInfo, error) {
	if fs.ValidPath(name) {
		w.memory.files.add(name)
	}
	return fs.Stat(w.root, name)
}
