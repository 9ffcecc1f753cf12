// Command dist builds a static archive of reprise for each platform, such as linux/amd64, with checksums.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"

	"reprise/engine/result"
	"reprise/internal/base/program"
	"reprise/internal/output/bundle"
)

func main() {
	out := flag.String("o", "dist", "the folder to write")
	flag.Parse()

	var files []result.File
	var sums []byte
	for _, platform := range flag.Args() {
		f, err := archive(platform)
		if err != nil {
			log.Fatalf("%s: %v", platform, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(f.Data), f.Path)
		files = append(files, f)
	}
	files = append(files, result.File{Path: "SHA256SUMS", Data: sums})

	if err := bundle.WriteFiles(*out, files); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", sums)
}

// contents returns the binary, the README and the docs, with fixed times so that an archive is the same each time.
func contents(system, processor string) (fs.FS, error) {
	dir, err := os.MkdirTemp("", "reprise-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, "./cmd/reprise")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}

	binaries, _ := filepath.Glob(filepath.Join(dir, "*")) // the patterns are valid
	docs, _ := filepath.Glob("docs/*")
	files := fstest.MapFS{}
	when := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	files["docs"] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: when}
	for _, name := range append(docs, "README.md", binaries[0]) {
		f := &fstest.MapFile{Mode: 0o644, ModTime: when}
		if f.Data, err = os.ReadFile(name); err != nil {
			return nil, err
		}
		if name == binaries[0] {
			name = filepath.Base(name)
			f.Mode = 0o755
		}
		files[filepath.ToSlash(name)] = f
	}
	return files, nil
}

func archive(platform string) (result.File, error) {
	system, processor, _ := strings.Cut(platform, "/")
	files, err := contents(system, processor)
	if err != nil {
		return result.File{}, err
	}

	var out bytes.Buffer
	name := fmt.Sprintf("reprise-%s-%s-%s", program.Version, system, processor)
	if system == "windows" {
		w := zip.NewWriter(&out)
		name += ".zip"
		err = errors.Join(w.AddFS(files), w.Close())
	} else {
		compressed := gzip.NewWriter(&out)
		w := tar.NewWriter(compressed)
		name += ".tar.gz"
		err = errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	}
	return result.File{Path: name, Data: out.Bytes()}, err
}
