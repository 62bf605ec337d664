//go:build install

// Package install_test installs Deskhand in each of the three ways, from a clean
// clone and as a user with an empty home folder. `make test-install` runs it.
package install_test

import (
	"debug/elf"
	"debug/macho"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
)

// version has the major number of the module, or Go would not take the tag for it.
const version = "0.98.7"

func TestMain(m *testing.M) { testdesk.Main(m) }

// run runs a step of the build, which may take minutes.
func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestInstall(t *testing.T) {
	clone := t.TempDir()
	run(t, clone, "git", "clone", "--quiet", "file://"+testdesk.ModuleDir(), ".")
	run(t, clone, "git", "tag", "v"+version)
	commit := run(t, clone, "git", "rev-parse", "HEAD")
	// The release tools need not be fetched again.
	run(t, clone, "sh", "-c", `mkdir .tools && ln -s "$0"/.tools/go* .tools/`, testdesk.ModuleDir())
	run(t, clone, "make", "dist")
	dist := filepath.Join(clone, "dist")
	archive := func(system, arch string) string { return "deskhand_" + version + "_" + system + "_" + arch }

	works := func(t *testing.T, program string) {
		t.Helper()
		me := testdesk.NewUser(t)
		me.Program = program
		got := me.Deskhand("--version", "--json").Decoded().OK()
		if got.Field("data.current") != "Deskhand "+version || got.Field("data.sourceCommit") != commit {
			t.Error(got)
		}
		me.Deskhand("demo").OK()
		me.ExpectNothingLeft("demo.png")
	}

	t.Run("archives", func(t *testing.T) {
		if sums := run(t, dist, "sha256sum", "--check", "SHA256SUMS"); strings.Count(sums, ": OK") != 6 {
			t.Errorf("want four archives and two packages:\n%s", sums)
		}
		unpacked := t.TempDir()
		for _, arch := range []string{"amd64", "arm64"} {
			for system, check := range map[string]func(*testing.T, string, string){"linux": checkStatic, "darwin": checkMachO} {
				run(t, unpacked, "tar", "-xzf", filepath.Join(dist, archive(system, arch)+".tar.gz"))
				check(t, filepath.Join(unpacked, archive(system, arch), "deskhand"), arch)
			}
		}
		own := filepath.Join(unpacked, archive("linux", runtime.GOARCH))
		checkShare(t, filepath.Join(own, "share"))
		works(t, filepath.Join(own, "deskhand"))
	})

	t.Run("Debian package", func(t *testing.T) {
		deb, root := filepath.Join(dist, "deskhand_"+version+"_"+runtime.GOARCH+".deb"), t.TempDir()
		// With no package counted as installed, apt says all that this one pulls in.
		plan := run(t, root, "apt-get", "--simulate", "--no-install-recommends", "-o", "Dir::State::status=/dev/null",
			"-o", "Dir::Cache::pkgcache=", "-o", "Dir::Cache::srcpkgcache=", "install", deb)
		for _, name := range []string{"deskhand", "xvfb", "dbus", "at-spi2-core", "openbox", "util-linux", "fonts-dejavu-core"} {
			if !strings.Contains(plan, "\nInst "+name+" ") {
				t.Errorf("apt would not install %s", name)
			}
		}
		run(t, root, "dpkg-deb", "--extract", deb, ".")
		checkShare(t, filepath.Join(root, "usr/share"))
		works(t, filepath.Join(root, "usr/bin/deskhand"))
	})

	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		// These are Go's defaults, which make and a machine's own settings may have changed.
		run(t, clone, "env", "-u", "CGO_ENABLED", "GOFLAGS=-buildvcs=auto", "GOBIN="+bin, "go", "install", "./cmd/deskhand")
		works(t, filepath.Join(bin, "deskhand"))
	})
}

func checkStatic(t *testing.T, path, arch string) {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	dynamic := slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC })
	if dynamic || file.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[arch] {
		t.Errorf("%s is for %v; dynamic: %v", path, file.Machine, dynamic)
	}
}

func checkMachO(t *testing.T, path, arch string) {
	file, err := macho.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if file.Cpu != map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[arch] {
		t.Errorf("%s is for %v", path, file.Cpu)
	}
}

func checkShare(t *testing.T, share string) {
	t.Helper()
	if page := run(t, share, "man", "-l", "man/man1/deskhand.1.gz"); !strings.Contains(page, "--capture-engine") || !strings.Contains(page, version) {
		t.Errorf("the man page is:\n%s", page)
	}
	for _, name := range []string{
		"bash-completion/completions/deskhand", "zsh/vendor-completions/_deskhand", "fish/vendor_completions.d/deskhand.fish",
		"deskhand/skills/deskhand/SKILL.md",
	} {
		if content, err := os.ReadFile(filepath.Join(share, name)); !strings.Contains(string(content), "deskhand") {
			t.Errorf("%s does not speak of deskhand: %v", name, err)
		}
	}
}
