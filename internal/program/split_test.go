package program

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for command, want := range map[string][]string{
		`python3  bot.py`:              {"python3", "bot.py"},
		`"my bots/a" --name='b c' ""`:  {"my bots/a", "--name=b c", ""},
		`sh -c 'echo "r"; echo $HOME'`: {"sh", "-c", `echo "r"; echo $HOME`},
		`C:\bots\a.exe *`:              {`C:\bots\a.exe`, "*"},
		`bot 'open`:                    nil,
		` `:                            nil,
	} {
		if got, err := Split(command); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}
