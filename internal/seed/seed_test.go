package seed

import "testing"

// A saved log's seed must repeat its game in every later release.
func TestStreamsNeverChange(t *testing.T) {
	if derived, drawn := Derive(1, "player"), Rand(1, "random").IntN(1_000_000); derived != 113977058376115 || drawn != 797148 {
		t.Errorf("derived %d and drew %d", derived, drawn)
	}
}

func TestIdentitiesStayApart(t *testing.T) {
	seen := map[uint64]bool{}
	for _, s := range []uint64{Derive(1), Derive(2), Derive(1, ""), Derive(1, "ab"), Derive(1, "a", "b"), Derive(1, "b", "a"), Derive(1, "ab", ""), Fresh(), Fresh()} {
		if seen[s] || s >= 1e15 {
			t.Errorf("seed %d is repeated, or too long for a spreadsheet", s)
		}
		seen[s] = true
	}
}
