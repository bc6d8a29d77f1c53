package testenv

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on generated cases. The cases are the same on
// every run unless -rapid.seed says otherwise.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}

func init() { _ = flag.Set("rapid.seed", "1") } // rapid registers the flag; the command line is parsed later
