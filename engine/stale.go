package engine

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"reprise/engine/internal/graph"
	"reprise/engine/internal/kind/script"
	"reprise/internal/base/pathmatch"
)

// refuseOldCopies fails if the project's file is read where a script writes one of that name. A study that was
// run by hand leaves such files. No build renews them, so their numbers would go stale and still verify.
func (p *Project) refuseOldCopies() error {
	inputs := map[*graph.Step]map[string]bool{}
	written := map[*graph.Step]map[string]bool{}
	for _, s := range p.graph.Steps {
		if s.Plan == nil {
			return nil // who reads what is known only once a query has given it its cases
		}
		if s.Plan.Script != nil {
			inputs[s], written[s] = s.Plan.Script.Paths()
		}
	}
	if len(written) == 0 {
		return nil
	}

	isUsed := map[string]bool{}
	for _, f := range p.manifest.Files.Used() {
		isUsed[f.Path] = true
	}
	for _, writer := range p.graph.Steps {
		for _, file := range slices.Sorted(maps.Keys(written[writer])) {
			inRoot := path.Join(path.Dir(p.manifest.Path), file)
			if err := p.checkReaders(file, writer, inputs, isUsed[inRoot]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkReaders looks at who reads the project's copy of one file. isUsed tells that something has loaded it.
func (p *Project) checkReaders(
	file string, writer *graph.Step, inputs map[*graph.Step]map[string]bool, isUsed bool,
) error {
	isExplained := !isUsed
	for _, reader := range p.graph.Steps {
		pattern := reader.Entry.Value.Get("file")
		isTable := isUsed && pattern != nil && pathmatch.Covers(pattern.Text, file)
		if !isTable && !inputs[reader][file] {
			continue
		}

		// What comes before the writer cannot have meant its file, and a script may edit its own input.
		if reader == writer || slices.Contains(writer.Above(), reader) {
			isExplained = true
			continue
		}
		return reader.Entry.Pos.Errorf("%s; for that one, %s. If the project's is meant, rename it",
			oldCopy(reader.Name, file, writer), p.howToRead(file, writer, reader))
	}

	if isExplained {
		return nil
	}
	return writer.Entry.Pos.Errorf("%s. Only another script, a table of results or a picture can take a script's file. "+
		"If the project's is meant, rename it", oldCopy("the report", file, writer))
}

func (p *Project) howToRead(file string, writer, reader *graph.Step) string {
	if reader.Plan.Script == nil {
		return script.HowToQuery(file, writer.Name)
	}

	advice := script.HowToGet(p.manifest, file, writer.Name, reader.Name)
	if slices.Contains(reader.Entry.Value.Get("inputs").Texts(), file) {
		advice += ", and take it out of inputs"
	}
	return advice
}

func oldCopy(reader, file string, writer *graph.Step) string {
	return fmt.Sprintf("%s reads the project's %s, which no build renews, and not the one that %s writes",
		reader, file, writer.Name)
}
