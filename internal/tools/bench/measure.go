//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is what a command took.
type cost struct {
	seconds   float64 // on the clock
	processor float64 // seconds, with those of its children, which a busy machine changes least
	megabytes float64 // at its peak
}

func (c cost) String() string { return fmt.Sprintf("%.2f s, %.0f MB", c.seconds, c.megabytes) }

// run runs a command once.
func run(cmd *exec.Cmd) (cost, error) {
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}

	c := cost{
		seconds:   time.Since(began).Seconds(),
		processor: (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(),
		megabytes: float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}
	if runtime.GOOS == "darwin" { // which counts bytes
		c.megabytes /= 1024
	}
	return c, nil
}

// measure returns the median of some runs. It calls command ahead of each, outside the time.
func measure(repeats int, command func() *exec.Cmd) (cost, error) {
	costs := make([]cost, repeats)
	for k := range costs {
		var err error
		if costs[k], err = run(command()); err != nil {
			return cost{}, err
		}
	}
	return median(costs), nil
}

// median returns the run with the median time on the clock.
func median(costs []cost) cost {
	sorted := slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return sorted[len(sorted)/2]
}
