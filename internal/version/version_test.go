package version

import (
	"runtime/debug"
	"testing"
)

func TestEveryKindOfBuildHasAVersion(t *testing.T) {
	inGit := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}}
	for want, build := range map[string]debug.BuildInfo{
		"Deskhand 0.0.0-dev":            {Main: debug.Module{Version: "(devel)"}},
		"Deskhand 1.2.3":                {Main: debug.Module{Version: "v1.2.3"}},
		"Deskhand 1.2.3 (0123456789ab)": {Main: debug.Module{Version: "v1.2.3"}, Settings: inGit},
	} {
		if got := describe(&build).Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	release, commit, branch, built = "v2.0.0", "abc", "main", "2026-01-31"
	defer func() { release, commit, branch, built = "", "", "", "" }()
	if got := Read().Text(); got != "Deskhand 2.0.0 (main/abc, built: 2026-01-31)" {
		t.Errorf("a release says %q", got)
	}
}
