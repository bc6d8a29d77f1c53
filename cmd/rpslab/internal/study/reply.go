package study

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"net/http"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

var (
	//go:embed web
	web   embed.FS
	pages = template.Must(template.ParseFS(web, "web/*.html"))
)

// render turns Markdown into HTML. goldmark drops raw HTML and script links.
func render(markdown []byte) (template.HTML, error) {
	var b bytes.Buffer
	err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(bytes.TrimPrefix(markdown, []byte("\uFEFF")), &b)
	return template.HTML(b.String()), err
}

// A refusal is an error that is fit to show to whoever asked. Any other may
// name the learner or a path, and so stays on the server.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var (
	errFault   = refusal{http.StatusServiceUnavailable, "The server cannot go on just now. Please tell the researcher."}
	errFull    = refusal{http.StatusServiceUnavailable, "The study is full just now."}
	errTooFast = refusal{http.StatusTooManyRequests, "That was faster than the server allows."}
	errUnknown = refusal{http.StatusUnauthorized, "This game is not known to the server. Reload the page to start."}
)

// A route is a handler that may fail.
type route func(http.ResponseWriter, *http.Request) error

func (serve route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := serve(w, r)
	if err == nil {
		return
	}
	refused, ok := errors.AsType[refusal](err)
	if !ok {
		refused = errFault
	}
	if refused.status == http.StatusTooManyRequests || refused.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	if strings.HasPrefix(r.URL.Path, "/api/") {
		reply(w, refused.status, map[string]string{"error": refused.message})
	} else {
		http.Error(w, refused.message, refused.status)
	}
}

// reply ignores a failure to write: the page asks again.
func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// send answers with all that fill writes, or with none of it.
func send(w http.ResponseWriter, contentType string, fill func(io.Writer) error) error {
	var b bytes.Buffer
	if err := fill(&b); err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	_, _ = b.WriteTo(w) // fails only if the browser has gone
	return nil
}

func showPage(w http.ResponseWriter, name string, data any) error {
	return send(w, "text/html", func(w io.Writer) error { return pages.ExecuteTemplate(w, name, data) })
}

func decode(r *http.Request, into any) error {
	body, err := io.ReadAll(r.Body)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return refusal{http.StatusRequestEntityTooLarge, "The request is too large."}
	} else if err != nil {
		return refusal{http.StatusRequestTimeout, "The request did not arrive whole."}
	}
	if json.Unmarshal(body, into) != nil {
		return refusal{http.StatusBadRequest, "The request is not the JSON that was expected."}
	}
	return nil
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
