package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/cli"
	"github.com/rpslab/rpslab/internal/testenv"
)

// BenchmarkReport writes the report on 192 real people.
func BenchmarkReport(b *testing.B) {
	args := []string{"report", testenv.Shared(b, "data/brockbank-adaptive.csv.gz"), "-o", filepath.Join(b.TempDir(), "report.html")}
	for b.Loop() {
		if status := cli.Run(b.Context(), args, nil, io.Discard, io.Discard); status != 0 {
			b.Fatalf("exit status %d", status)
		}
	}
}
