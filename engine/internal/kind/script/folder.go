package script

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"reprise/internal/base/store"
)

// folder is a run's private folder. Everything in it is a copy, so the script can harm neither project nor cache.
type folder struct {
	top string // stands for the project's root
	dir string // where the script starts, which stands for the manifest's folder
	// given has the files that were put there and that could be taken for the script's own work.
	given map[string]bool
}

// givenTime marks a file that was put in a folder, so that collecting can tell whether the script wrote it.
var givenTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (s *step) newFolder() (*folder, error) {
	top, err := s.given.Vault.Scratch()
	if err != nil {
		return nil, err
	}

	f := &folder{top: top, given: map[string]bool{}}
	f.dir = filepath.Join(top, filepath.FromSlash(path.Dir(s.Manifest.Path)))
	if f.dir == top {
		return f, os.Mkdir(top, 0o777)
	}
	return f, os.MkdirAll(f.dir, 0o777)
}

func (f *folder) place(file string) string { return filepath.Join(f.dir, filepath.FromSlash(file)) }

// mark notes a file that was put in the folder, if an output folder or pattern covers it.
func (f *folder) mark(r *run, file string) error {
	mayBeCollected := func(e entry) bool { return e.path != file && e.covers(file) }
	if !slices.ContainsFunc(r.outputs, mayBeCollected) {
		return nil
	}
	return f.backdate(file)
}

func (f *folder) backdate(file string) error {
	f.given[file] = true
	return os.Chtimes(f.place(file), time.Time{}, givenTime)
}

// stage fills a run's folder, and makes the folders that its outputs lie in.
func (s *step) stage(ctx context.Context, f *folder, r *run) error {
	if err := s.stageInputs(ctx, f, r); err != nil {
		return err
	}

	for _, file := range s.tables {
		if err := s.stageFile(ctx, f, r, file); err != nil {
			return err
		}
	}
	for _, sh := range r.shares {
		if err := s.stageShare(ctx, f, r, sh); err != nil {
			return err
		}
	}

	return f.makeFolders(r)
}

func (f *folder) makeFolders(r *run) error {
	written := slices.Clone(r.outputs)
	for _, file := range r.results {
		written = append(written, entry{path: file})
	}

	for _, e := range written {
		if dir := e.folder(); dir != "." {
			if err := os.MkdirAll(f.place(dir), 0o777); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *step) stageFile(ctx context.Context, f *folder, r *run, file store.File) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.given.Vault.Copy(file, f.place(file.Path)); err != nil {
		return err
	}
	return f.mark(r, file.Path)
}

func (s *step) stageShare(ctx context.Context, f *folder, r *run, sh *share) error {
	for _, file := range sh.files() {
		if err := s.stageFile(ctx, f, r, file); err != nil {
			return err
		}
		// In a folder that the manifest chose, two steps may use one name, as when a file is edited in place.
		if sh.need.folder != nil && r.writes(file.Path) {
			if err := f.backdate(file.Path); err != nil {
				return err
			}
		}
	}
	return sh.stageIndex(f, r)
}

func (s *step) stageInputs(ctx context.Context, f *folder, r *run) error {
	for _, in := range r.inputs.files {
		var err error
		if in.large != nil {
			err = s.copyLarge(ctx, in, f.place(in.Path))
		} else {
			// A zip that was unpacked by hand may have lost the program's mode.
			isProgram := slices.Contains(r.args, "./"+in.Path) && bytes.HasPrefix(in.data, []byte("#!"))
			isProgram = isProgram || path.Clean(r.args[0]) == in.Path
			err = store.WriteFile(f.place(in.Path), bytes.NewReader(in.data), in.Executable || isProgram)
		}
		if err != nil {
			return err
		}
		if err := f.mark(r, in.Path); err != nil {
			return err
		}
	}
	return nil
}
