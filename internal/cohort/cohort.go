// Package cohort knows which sessions belong to one person and to one group,
// so that every interval takes people, not sessions or rounds, as independent.
package cohort

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/match"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
)

// A Cohort is a set of sessions, named by their positions in a dataset.
type Cohort struct {
	Name     string // the group's value, or "" for everyone
	Sessions []int

	person []int // by session position, for the whole dataset
	people int
}

// All returns the cohort of every session. Sessions with the same "player" are
// one person's. A session without one, or a synthetic one, stands alone.
func All(sessions []rps.Session) Cohort {
	c := Cohort{Sessions: make([]int, len(sessions)), person: make([]int, len(sessions))}
	known := map[string]int{}
	for i := range sessions {
		c.Sessions[i] = i
		name, _ := sessions[i].Value(match.PlayerColumn)
		named := name != "" && !sessions[i].Synthetic()
		if p, seen := known[name]; seen && named {
			c.person[i] = p
			continue
		}
		if named {
			known[name] = c.people
		}
		c.person[i] = c.people
		c.people++
	}
	return c
}

// Person returns the number of the person who played a session, from 0.
func (c Cohort) Person(session int) int { return c.person[session] }

// People counts the different people in the cohort.
func (c Cohort) People() int {
	seen, n := make([]bool, c.people), 0
	for _, s := range c.Sessions {
		if !seen[c.person[s]] {
			seen[c.person[s]] = true
			n++
		}
	}
	return n
}

// Parts adds up the sessions' parts by person. There is an entry for everyone
// in the dataset, so that two cohorts' parts line up for stats.Difference.
func (c Cohort) Parts(of Measure) []stats.Part {
	parts := make([]stats.Part, c.people)
	for _, s := range c.Sessions {
		p, to := of(s), &parts[c.person[s]]
		to.Sum += p.Sum
		to.N += p.N
	}
	return parts
}

// A Measure gives a session's contribution to a ratio of totals.
type Measure func(session int) stats.Part

// MeanOf is the measure that averages one value a session, leaving out NaN.
func MeanOf(values []float64) Measure {
	return func(session int) (p stats.Part) {
		p.Add(values[session])
		return p
	}
}

// Blank names the group of sessions whose cell is empty.
const Blank = "(blank)"

// maxGroups keeps a mistaken column, such as a timestamp, from flooding a table.
const maxGroups = 1000

// By splits the sessions by the value of a column, in sorted order.
func By(sessions []rps.Session, column string) ([]Cohort, error) {
	keys := make([]string, len(sessions))
	columns := map[string]bool{"session": true}
	for i := range sessions {
		s := &sessions[i]
		for name := range s.Columns {
			columns[name] = true
		}
		value, constant := s.Value(column)
		if !constant {
			return nil, fmt.Errorf("--by %s: the value changes within session %q; group by a column that has one value a session, or keep some rounds with --where", column, s.ID)
		}
		if column == "session" {
			value = s.ID
		}
		keys[i] = cmp.Or(value, Blank)
	}
	if !columns[column] {
		return nil, fmt.Errorf("--by: %w", text.Unknown("column", column, slices.Sorted(maps.Keys(columns))))
	}
	groups := frame.GroupBy(keys)
	if len(groups) > maxGroups {
		return nil, fmt.Errorf("--by %s: %s different values, and the limit is %s; group by a condition, or see --table sessions",
			column, text.Int(len(groups)), text.Int(maxGroups))
	}
	all := All(sessions)
	cohorts := make([]Cohort, len(groups))
	for i, g := range groups {
		cohorts[i] = Cohort{Name: g.Key, Sessions: g.Rows, person: all.person, people: all.people}
	}
	slices.SortFunc(cohorts, func(a, b Cohort) int { return compareValues(a.Name, b.Name) })
	return cohorts, nil
}

// compareValues sorts numbers by size, ahead of text.
func compareValues(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	switch {
	case errA == nil && errB == nil:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	case errA == nil:
		return -1
	case errB == nil:
		return 1
	}
	return cmp.Compare(a, b)
}
