package notebook

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the script
	"errors"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/rpslab/rpslab/reports/internal/page"
)

//go:embed refresh.js
var refreshScript string

// Serve shows the latest of pages to browsers on this computer, which refresh
// when the next arrives. The listener must be on a loopback address. Serve
// closes it, and returns nil once ctx ends.
func Serve(ctx context.Context, listener net.Listener, pages <-chan *Page) error {
	if addr, ok := listener.Addr().(*net.TCPAddr); !ok || !addr.IP.IsLoopback() {
		return errors.Join(fmt.Errorf("a notebook is served on loopback only, not on %s", listener.Addr()), listener.Close())
	}
	var p preview
	p.show(page.Page{Title: "rpslab notebook", Body: "<p>Running the notebook…</p>"})
	server := &http.Server{Handler: &p, ReadHeaderTimeout: 10 * time.Second}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	for {
		select {
		case next, open := <-pages:
			if open {
				p.show(next.shell)
			} else {
				pages = nil
			}
		case err := <-stopped:
			return err
		case <-ctx.Done():
			_, _ = server.Close(), <-stopped // nothing that it serves can be lost
			return nil
		}
	}
}

// A preview serves one page, and the revision by which a browser knows it.
type preview struct{ current atomic.Pointer[revision] }

type revision struct {
	id   string
	page page.Page
}

func (p *preview) show(shell page.Page) {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(shell.Body)))
	shell.Body += template.HTML(`<div hidden data-revision="` + id + `"></div>`)
	shell.Live = refreshScript
	p.current.Store(&revision{id, shell})
}

// ServeHTTP ignores write errors, which mean that the browser has gone.
func (p *preview) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Frame-Options", "DENY")
	// A web site could otherwise read the page by pointing its own name at this computer.
	host := (&url.URL{Host: r.Host}).Hostname()
	switch current := p.current.Load(); {
	case host != "localhost" && !net.ParseIP(host).IsLoopback():
		http.Error(w, "Open this notebook at the address that rpslab printed.", http.StatusForbidden)
	case r.URL.Path == "/":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = current.page.Write(w)
	case r.URL.Path == "/revision":
		_, _ = io.WriteString(w, current.id)
	default:
		http.NotFound(w, r)
	}
}
