package fast

import (
	_ "embed" // for the fitted weights
	"encoding/binary"
	"fmt"
	"math"
	"sync"
)

//go:embed weights.bin
var embedded []byte

// Fitted returns the weights that ship with rpslab. They must not be changed.
var Fitted = sync.OnceValue(func() *Weights {
	w, err := parseWeights(embedded)
	if err != nil {
		panic(err)
	}
	return w
})

// A block is a run of weights that start and shrink alike.
type block struct {
	values []float64
	spread float64 // the standard deviation of their random start
	decay  float64 // how hard training pulls them towards 0
}

// blocks lists all the weights, in the order of the file.
func (w *Weights) blocks() []block {
	var all []block
	states := func(rows []stateVector, spread, decay float64) {
		for i := range rows {
			all = append(all, block{rows[i][:], spread, decay})
		}
	}
	gates := func(rows []gateVector, spread, decay float64) {
		for i := range rows {
			all = append(all, block{rows[i][:], spread, decay})
		}
	}
	states(w.mood[:], 0.3, 0.02)
	states(w.recent[:], 0.1, 0.3)
	states(w.bold[:], 0, 0.02)
	states(w.lean[:], 0.05, 0.02)
	states(w.steer[:], 0.15, 0.02)
	gates(w.gate[:], 0.3, 0.02)
	gates(w.trust[:], 0.1, 0.02)
	for k := range w.cues {
		c := &w.cues[k]
		all = append(all, block{c.bias[:], 0, 0.05}, block{c.base[:], 0, 0.05})
		gates(c.trust[:], 0, 0.2)
	}
	return all
}

// Bytes writes the weights as little-endian 32-bit floats.
func (w *Weights) Bytes() (data []byte) {
	for _, b := range w.blocks() {
		for _, x := range b.values {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
		}
	}
	return data
}

func parseWeights(data []byte) (*Weights, error) {
	w := new(Weights)
	if want := len(w.Bytes()); len(data) != want {
		return nil, fmt.Errorf("the fast learner's weights have %d bytes where its network needs %d: fit them again", len(data), want)
	}
	for _, b := range w.blocks() {
		for i := range b.values {
			b.values[i], data = float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), data[4:]
		}
	}
	return w, nil
}
