// Package players holds synthetic players: programs that stand in for people.
package players

import "github.com/rpslab/rpslab/learner"

// Registry returns every built-in learner and every synthetic player.
func Registry() *learner.Registry { return learner.Builtin().With(pending...) }

var pending []learner.Entry
