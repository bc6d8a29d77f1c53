// Rpslab records and analyses repeated rock-paper-scissors: how predictable is
// a player, and how soon does a learner beat them? Run "rpslab help".
package main

import (
	"os"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/cli"
)

func main() { os.Exit(cli.Main()) }
