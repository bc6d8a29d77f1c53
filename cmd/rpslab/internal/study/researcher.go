package study

import (
	"cmp"
	"context"
	"crypto/hmac"
	"io"
	"net/http"
	"os"

	"github.com/rpslab/rpslab/datasets"
)

// Token returns what opens the researcher's pages. It survives a restart.
func (s *Study) Token() string { return s.roster.sign("researcher") }

// researcher makes a route that needs the researcher's token.
func (s *Study) researcher(serve route) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		if token := cmp.Or(r.URL.Query().Get("token"), bearer(r)); !hmac.Equal([]byte(token), []byte(s.Token())) {
			return refusal{http.StatusUnauthorized, "This page is for the researcher. Use the link that rpslab serve printed when it started."}
		}
		err := serve(w, r)
		if _, fit := err.(refusal); err != nil && !fit { //nolint:errorlint // a wrapped one is a fault like any other
			return refusal{http.StatusInternalServerError, err.Error()} // nothing is hidden from the researcher
		}
		return err
	}
}

var errNoRounds = refusal{http.StatusNotFound, "Nobody has played a round yet."}

// download joins the sessions' logs, read as any other command would.
func (s *Study) download(w http.ResponseWriter, r *http.Request) error {
	var paths []string
	for _, session := range s.roster.all() {
		if _, err := os.Stat(session.path); err == nil {
			paths = append(paths, session.path)
		}
	}
	if len(paths) == 0 {
		return errNoRounds
	}
	data, err := datasets.Load(r.Context(), datasets.Options{}, paths...)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="study.csv"`)
	return send(w, "text/csv", data.Write)
}

func (s *Study) fullReport(w http.ResponseWriter, r *http.Request) error {
	counts := s.Counts()
	if counts.Rounds == 0 {
		return errNoRounds
	}
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'") // the page brings the rest itself
	return send(w, "text/html", func(page io.Writer) error {
		return s.analyse(r.Context(), s.fullReports, func(ctx context.Context) error { return s.config.Report(ctx, page, counts.By) })
	})
}
