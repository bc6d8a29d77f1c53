package study

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Serve answers requests until ctx ends, and then finishes those in hand.
func (s *Study) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.handler(hostsFor(listener.Addr(), s.config.Name, s.config.Public)),
		ReadHeaderTimeout: readTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       keepAlive,
		MaxHeaderBytes:    maxHeader,
		ErrorLog:          log.New(anonymous(s.config.Note), "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	for sweep := time.Tick(time.Minute); ; {
		select {
		case err := <-failed:
			return errors.Join(err, server.Close())
		case now := <-sweep:
			s.rest(now.Add(-idleAfter))
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownWithin)
			defer cancel()
			_ = server.Shutdown(grace) // whatever is cut off was never acknowledged, and is sent again
			return server.Close()
		}
	}
}

func (s *Study) handler(allowed hosts) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", route(s.page))
	mux.Handle("POST /api/start", route(s.start))
	mux.Handle("GET /api/state", s.participant(s.state))
	mux.Handle("POST /api/round", s.participant(s.round))
	mux.Handle("GET /api/report", s.participant(s.report))
	mux.Handle("GET /overview", s.researcher(s.overview))
	mux.Handle("GET /download", s.researcher(s.download))
	mux.Handle("GET /report", s.researcher(s.fullReport))
	for _, name := range []string{"style.css", "game.js", "overview.js", "icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, web, "web/"+name) })
	}
	return guard(allowed, mux)
}

// anonymous passes on net/http's complaints without the addresses in them.
type anonymous func(string)

var address = regexp.MustCompile(`(\d+\.\d+\.\d+\.\d+|\[[^\]\s]*:[^\]\s]*\]):\d+`)

func (note anonymous) Write(message []byte) (int, error) {
	note(address.ReplaceAllString(strings.TrimSpace(string(message)), "(address)"))
	return len(message), nil
}
