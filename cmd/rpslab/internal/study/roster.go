package study

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/recorder"
	"github.com/rpslab/rpslab/internal/atomicfile"
)

// What is not data lies in a hidden folder, which readers of logs pass over.
const (
	privateDir  = ".rpslab"
	secretFile  = "secret"
	sessionsDir = "sessions"
)

// An entry is the private record of a session, written before its first round.
type entry struct {
	Plan      recorder.Plan `json:"plan"`
	TokenHash string        `json:"token_sha256"`
	Started   time.Time     `json:"started"`
	Design    string        `json:"design"`           // the arms that it was assigned among
	Repeat    bool          `json:"repeat,omitempty"` // the player had an arm already
}

func entryPath(dir, id string) string { return filepath.Join(dir, privateDir, sessionsDir, id+".json") }

// A roster knows who is in the study, and assigns newcomers to arms.
type roster struct {
	dir    string
	secret []byte
	arms   []string
	design string

	enrolling sync.Mutex // held across the write to disk, which lookups need not wait for
	mu        sync.RWMutex
	byToken   map[string]*session
}

func openRoster(dir string, arms []string) (*roster, error) {
	r := &roster{dir: dir, arms: arms, design: strings.Join(slices.Sorted(slices.Values(arms)), "\n"), byToken: map[string]*session{}}
	path := filepath.Join(dir, privateDir, secretFile)
	var err error
	if r.secret, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) || err == nil && len(r.secret) == 0 {
		r.secret = []byte(rand.Text())
		err = save(path, r.secret)
	}
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(filepath.Join(dir, privateDir, sessionsDir))
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		id, ok := strings.CutSuffix(f.Name(), ".json")
		if !ok || strings.HasPrefix(id, ".") {
			continue
		}
		var e entry
		content, err := os.ReadFile(entryPath(dir, id))
		if err != nil {
			return nil, err
		}
		if json.Unmarshal(content, &e) != nil || e.Plan.ID != id {
			return nil, fmt.Errorf("%s is damaged: remove it. The session's log is kept, but the session cannot go on", entryPath(dir, id))
		}
		r.byToken[e.TokenHash] = newSession(dir, e)
	}
	return r, nil
}

func save(path string, content []byte) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// sign derives 128 bits that only this study can, and the same after a restart.
func (r *roster) sign(purpose string) string {
	mac := hmac.New(sha256.New, r.secret)
	mac.Write([]byte(purpose))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// ticket returns a token that has no session yet. The page has one before it
// asks to start, so asking twice cannot make two sessions.
func (r *roster) ticket() string {
	random := rand.Text()
	return random + "." + r.sign("ticket "+random)
}

func (r *roster) issued(token string) bool {
	random, signature, _ := strings.Cut(token, ".")
	return hmac.Equal([]byte(signature), []byte(r.sign("ticket "+random)))
}

func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// find returns a token's session, or nil.
func (r *roster) find(token string) *session {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.byToken[hash(token)]
}

// all lists the sessions, oldest first.
func (r *roster) all() []*session {
	r.mu.RLock()
	sessions := slices.Collect(maps.Values(r.byToken))
	r.mu.RUnlock()
	slices.SortFunc(sessions, func(a, b *session) int {
		return cmp.Or(a.Started.Compare(b.Started), strings.Compare(a.Plan.ID, b.Plan.ID))
	})
	return sessions
}

// enrol gives a token its session, unless it has one.
func (r *roster) enrol(token string, plan recorder.Plan) (*session, error) {
	r.enrolling.Lock()
	defer r.enrolling.Unlock()
	if s := r.find(token); s != nil {
		return s, nil
	}
	e := entry{Plan: plan.Fresh(), TokenHash: hash(token), Started: time.Now().UTC(), Design: r.design}
	if e.Plan.Opponent, e.Repeat = r.assign(plan.Player); !e.Plan.Blind() {
		e.Plan.Tags = append(slices.Clone(plan.Tags), recorder.Tag{Key: ConditionColumn, Value: e.Plan.Opponent})
	}
	content, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	if err := save(entryPath(r.dir, e.Plan.ID), content); err != nil {
		return nil, err
	}
	s := newSession(r.dir, e)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byToken[e.TokenHash] = s
	return s, nil
}

// assign draws one of the arms with the fewest people. That is randomisation
// in permuted blocks, one place for each arm, and needs no state of its own.
// A player who comes back keeps their arm, and takes no second place.
func (r *roster) assign(player string) (arm string, repeat bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	people := map[string]int{}
	for _, s := range r.byToken {
		switch {
		case s.Design != r.design:
		case player != "" && s.Plan.Player == player:
			return s.Plan.Opponent, true
		case !s.Repeat:
			people[s.Plan.Opponent]++
		}
	}
	arms := slices.Clone(r.arms)
	mathrand.Shuffle(len(arms), func(i, j int) { arms[i], arms[j] = arms[j], arms[i] })
	return slices.MinFunc(arms, func(a, b string) int { return people[a] - people[b] }), false
}
