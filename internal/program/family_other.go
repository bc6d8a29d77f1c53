//go:build !unix && !windows

package program

import "os/exec"

// startFamily starts cmd. This system has no way to reach its children.
func startFamily(cmd *exec.Cmd) (kill func(), err error) { return func() {}, cmd.Start() }
