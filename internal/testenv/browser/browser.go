// Package browser opens pages in headless Chromium, for tests.
package browser

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A Tab is a browser tab that remembers its errors and requests.
type Tab struct {
	Context context.Context // for chromedp's actions

	tb       testing.TB
	mu       sync.Mutex
	errors   []string
	requests []string
}

// New starts a browser, which ends with the test. It skips the test where
// there is no Chromium.
func New(tb testing.TB) *Tab {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(tb)), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 { // Chromium refuses to start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancelTimeout := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, cancelBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, cancelTab := chromedp.NewContext(ctx)
	tb.Cleanup(func() { cancelTab(); cancelBrowser(); cancelTimeout() })

	t := &Tab{Context: ctx, tb: tb}
	if err := chromedp.Listen(ctx, t.record); err != nil {
		tb.Fatalf("starting Chromium: %v", err)
	}
	return t
}

func find(tb testing.TB) string {
	tb.Helper()
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	tb.Skip("needs Chromium: install it, or set CHROMIUM to its path")
	return ""
}

func (t *Tab) record(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			t.requests = append(t.requests, e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		details, _ := json.Marshal(e.ExceptionDetails)
		t.errors = append(t.errors, string(details))
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			args, _ := json.Marshal(e.Args)
			t.errors = append(t.errors, string(args))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			t.errors = append(t.errors, e.Entry.Text)
		}
	}
}

// Errors returns the console's errors so far.
func (t *Tab) Errors() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.errors)
}

// Requests returns the URLs asked for so far, the pages themselves among them.
func (t *Tab) Requests() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.requests)
}

// Do runs actions, and fails the test if one fails.
func (t *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	t.tb.Helper()
	if err := chromedp.Do(t.Context, actions...); err != nil {
		t.tb.Fatal(err)
	}
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](t *Tab, expression string) T {
	t.tb.Helper()
	value, err := chromedp.Run(t.Context, chromedp.Evaluate[T](expression))
	if err != nil {
		t.tb.Fatalf("evaluating %.60s: %v", expression, err)
	}
	return value
}
