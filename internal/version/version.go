// Package version says which build of Deskhand is running.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// A release sets these with -ldflags "-X". Other builds leave them to what the
// Go toolchain recorded.
var release, commit, branch, built string

const unknown = "unknown"

// Info describes this build. A value that was not recorded reads "unknown".
type Info struct {
	Current    string `json:"current"`
	Version    string `json:"version"`
	GitCommit  string `json:"gitCommit"`
	Source     string `json:"sourceCommit"`
	CommitDate string `json:"gitCommitDate"`
	Branch     string `json:"gitBranch"`
	BuildDate  string `json:"buildDate"`
}

// Read describes this build.
func Read() Info {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		build = &debug.BuildInfo{}
	}
	return describe(build)
}

func describe(build *debug.BuildInfo) Info {
	settings := map[string]string{}
	for _, setting := range build.Settings {
		settings[setting.Key] = setting.Value
	}
	module := strings.TrimPrefix(build.Main.Version, "(devel)")
	number := strings.TrimPrefix(cmp.Or(release, module, "0.0.0-dev"), "v")
	source := cmp.Or(commit, settings["vcs.revision"], unknown)
	return Info{
		Current:    "Deskhand " + number,
		Version:    number,
		GitCommit:  source[:min(len(source), 12)],
		Source:     source,
		CommitDate: cmp.Or(settings["vcs.time"], unknown),
		Branch:     cmp.Or(branch, unknown),
		BuildDate:  cmp.Or(built, unknown),
	}
}

// Text is the line that --version prints.
func (i Info) Text() string {
	var details []string
	if i.GitCommit != unknown {
		details = append(details, strings.TrimPrefix(i.Branch+"/"+i.GitCommit, unknown+"/"))
	}
	if i.BuildDate != unknown {
		details = append(details, "built: "+i.BuildDate)
	}
	if len(details) == 0 {
		return i.Current
	}
	return i.Current + " (" + strings.Join(details, ", ") + ")"
}
