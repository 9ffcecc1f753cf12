package engine_test

import (
	"os/exec"
	"strings"
	"testing"

	"reprise/engine"
)

func TestACommandsColumnWithAnAxissNameIsKeptOnlyIfItDiffers(t *testing.T) {
	s := newStudy(t, `
  same: {kind: command, run: [sh, same.sh], sweep: {k: [1]}}
  other: {kind: command, run: [sh, other.sh], sweep: {k: [1]}}`,
		"same.sh", `echo '{"k": 1, "run": 1, "x": 5}'`,
		"other.sh", `echo '{"k": 7, "run": 8, "x": 5}'`)

	r := s.build()
	s.expectTable(r, "same", "k,run,x\n1,1,5\n")
	s.expectTable(r, "other", "k,run,k_output,run_output,x\n1,1,7,8,5\n")
}

func TestACommandsColumnThatDiffersFromItsAxisInOnlySomeCellsIsAWarning(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}

	for sweep, warns := range map[string]bool{"[5, 10]": true, "[10, 20]": false, "[5]": false} {
		manifest := one("{kind: command, run: [sh, train.sh], sweep: {epochs: " + sweep + "}}")
		path := project(t, manifest, "train.sh", `echo '{"epochs": 5, "loss": 1}'`)
		r := must(try(t, path, engine.Options{AllowCommands: true}))

		got := strings.Join(r.Warnings, "\n")
		if strings.Contains(got, "coalesce(epochs_output, epochs)") != warns {
			t.Errorf("with epochs %s, the warnings are %q", sweep, got)
		}
	}
}
