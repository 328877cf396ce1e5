// Command release builds the archives for every platform, and their checksums.
// Run it from the top of a clone:
//
//	go run ./internal/tools/release [-out dist] [OS/ARCH…]
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// shipped is what goes beside the commands: the manual, and the sample that the README starts with.
var shipped = []string{"README.md", "LICENSE", "docs", "samples/report"}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	wanted := platforms
	if flag.NArg() > 0 {
		wanted = flag.Args()
	}
	if err := release(*out, wanted); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(out string, wanted []string) error {
	for _, platform := range wanted {
		if !slices.Contains(platforms, platform) {
			return fmt.Errorf("%q is not one of %s", platform, strings.Join(platforms, ", "))
		}
	}
	// Only what git tracks, so that nothing left by running a sample is shipped.
	tracked, err := exec.Command("git", append([]string{"ls-files", "-z", "--error-unmatch"}, shipped...)...).Output()
	if err != nil {
		return fmt.Errorf("run this from the top of a git clone: %w", err)
	}
	var manual []file
	for name := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		manual = append(manual, file{name, 0o644, data})
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range wanted {
		system, machine, _ := strings.Cut(platform, "/")
		commands, version, err := build(system, machine)
		if err != nil {
			return fmt.Errorf("building for %s: %w", platform, err)
		}
		name, data, err := pack(fmt.Sprintf("adjutant_%s_%s_%s", version, system, machine), system, append(commands, manual...))
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), data, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// build gives the commands, and the version that Go took for them from git.
func build(system, machine string) (commands []file, version string, err error) {
	dir, err := os.MkdirTemp("", "adjutant-release")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(dir)
	compiler := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", dir, "./cmd/...")
	compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+machine), os.Stderr
	if err := compiler.Run(); err != nil {
		return nil, "", err
	}
	names, _ := fs.Glob(os.DirFS(dir), "*") // the pattern is well formed
	for _, name := range names {
		info, err := buildinfo.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, "", err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, "", err
		}
		commands, version = append(commands, file{name, 0o755, data}), info.Main.Version
	}
	return commands, version, nil
}
