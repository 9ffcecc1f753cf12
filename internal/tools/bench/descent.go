//go:build unix

package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const squareDesign = `version: 1
experiments:
  e: {kind: gd, design: {n: 1000, dim: 1000}, optimum: 1 / i, noise: 1, times: [10, 100]}
`

// descent compares a whole build with NumPy's SVD alone, in processor time, which a busy machine changes least.
func (b bench) descent(python string) {
	const what = "Gradient descent with n = d = 1000, against NumPy's SVD"
	out, err := exec.Command(python, "testdata/bench/svd.py").Output()
	if err != nil {
		row(what, "not measured: set PYTHON to a Python with numpy")
		return
	}
	theirs := must(strconv.ParseFloat(strings.TrimSpace(string(out)), 64))

	manifest := b.file("square.yaml", squareDesign)
	seconds := make([]float64, 5)
	for k := range seconds {
		cmd := exec.Command(b.reprise, "build", manifest, "-o", filepath.Join(b.dir, "out"), "--no-cache")
		seconds[k] = must(run(cmd)).processor
	}
	slices.Sort(seconds)
	ours := seconds[len(seconds)/2]
	row(what, "%.1f× its processor time (%.2f s against %.2f s)", ours/theirs, ours, theirs)
}
