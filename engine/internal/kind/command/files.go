package command

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"reprise/engine/internal/manifest"
)

// input is a file that a command reads. It goes into the bundle, and its Hash into the key of each cell.
type input struct {
	path string
	Hash string // of its contents, after its name as written
}

func readInput(m *manifest.Manifest, written string) (input, error) {
	name, err := m.Files.Resolve(m.Path, written)
	if err != nil {
		return input{}, err
	}
	f, err := m.Files.Bytes(name)
	return input{name, fmt.Sprintf("%s %x", written, sha256.Sum256(f.Data))}, err
}

// workingDir returns the folder in which a manifest's commands start.
func workingDir(m *manifest.Manifest) string { return m.Files.Absolute(path.Dir(m.Path)) }

// declaredInputs reads the files of the field inputs.
func declaredInputs(e *manifest.Experiment) (inputs []input, err error) {
	for _, n := range e.Get("inputs").Each() {
		in, err := readInput(e.Manifest, n.Text)
		if err != nil && isFolderOrPattern(e.Manifest, n.Text) {
			return nil, n.Pos.Errorf("inputs takes no folder or pattern, such as %s; list each file", n.Text)
		}
		if err != nil {
			return nil, n.Pos.Blame(err)
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

func isFolderOrPattern(m *manifest.Manifest, written string) bool {
	info, err := os.Stat(filepath.Join(workingDir(m), written))
	if err != nil {
		return strings.Contains(written, "*")
	}
	return info.IsDir()
}

// argumentInputs reads each FILE and --flag=FILE in run. It objects to
// a file that is there but that the bundle would lack.
func argumentInputs(e *manifest.Experiment) (inputs []input, err error) {
	for k, n := range e.Get("run").Each() {
		written := n.Text
		if flag, value, ok := strings.Cut(written, "="); ok && strings.HasPrefix(flag, "-") {
			written = value
		}

		in, err := readInput(e.Manifest, written)
		info, statErr := os.Stat(filepath.Join(workingDir(e.Manifest), written))
		switch {
		case err == nil:
			inputs = append(inputs, in)
		case statErr != nil || info.IsDir(): // most arguments are not files
		case k == 0:
			e.Manifest.Warnf(n.Pos,
				"the program %s is not a file inside the root, so the bundle will lack it and cannot be verified; "+
					"put its folder on PATH, and write only its name", written)
		default:
			return nil, n.Pos.Blame(err)
		}
	}
	return inputs, nil
}

// unchanged returns an error if a file is no longer what the cell's key and the bundle hold.
func (c *commandCell) unchanged() error {
	files := c.cell.Experiment.Manifest.Files
	for _, in := range c.Inputs {
		if files.Changed(in.path) {
			return fmt.Errorf("its input %s changed during the build; "+
				"build again, or if the program writes that file, keep it out of run and inputs",
				files.Display(in.path))
		}
	}
	return nil
}
