package datasets_test

import (
	"testing"

	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/internal/testenv"
)

func TestAdaptiveStudy(t *testing.T) {
	d, err := datasets.Load(t.Context(), datasets.Options{}, testenv.Shared(t, "data/brockbank-adaptive.csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	played := 0
	for _, s := range d.Sessions {
		played += s.Played()
	}
	if len(d.Sessions) != 192 || played != 57434 {
		t.Errorf("got %d sessions and %d rounds", len(d.Sessions), played)
	}
}
