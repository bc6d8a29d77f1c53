package browser

import (
	_ "embed" // for the layout check
	"net/url"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

//go:embed faults.js
var faultsScript string

// CheckPage opens a self-contained page at the widths of a phone and a desktop.
// It fails the test on a console error, a request, a label that is clipped or
// overlaps another, or a page wider than the window.
func (t *Tab) CheckPage(html []byte) {
	t.tb.Helper()
	path := filepath.Join(t.tb.TempDir(), "page.html")
	if err := os.WriteFile(path, html, 0o600); err != nil {
		t.tb.Fatal(err)
	}
	errors, requests := len(t.Errors()), len(t.Requests())
	t.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
	for _, width := range []int64{360, 1100} {
		t.Do(chromedp.EmulateViewport(width, 900))
		for _, fault := range t.LayoutFaults() {
			t.tb.Errorf("at width %d: %s", width, fault)
		}
	}
	if all := t.Errors(); len(all) > errors {
		t.tb.Errorf("console errors: %q", all[errors:])
	}
	if all := t.Requests(); len(all) != requests+1 {
		t.tb.Errorf("requests = %q, want only the page itself", all[requests:])
	}
}

// LayoutFaults describes what is clipped, overlapping or too wide on the page.
func (t *Tab) LayoutFaults() []string {
	t.tb.Helper()
	return Eval[[]string](t, faultsScript)
}
