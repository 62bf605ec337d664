package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
)

// documentedExamples are the deskhand commands in each sh block of the manual,
// which through docs/commands.md holds every example of --help.
func documentedExamples(t *testing.T) (blocks [][]string) {
	t.Helper()
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "internal/command/SKILL.md"} {
		found, _ := filepath.Glob(filepath.Join(testdesk.ModuleDir(), pattern))
		pages = append(pages, found...)
	}
	block := regexp.MustCompile("(?s)```sh\n(.*?)```")
	command := regexp.MustCompile(`(?m)^(?:bin/)?(deskhand (?:.*<<'STEPS'\n(?s:.*?)\nSTEPS|.*))$`)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range block.FindAllStringSubmatch(string(text), -1) {
			var lines []string
			for _, line := range command.FindAllStringSubmatch(found[1], -1) {
				lines = append(lines, line[1])
			}
			if lines != nil {
				blocks = append(blocks, lines)
			}
		}
	}
	return blocks
}

// refusals lists the examples that speak of something that is not on the test's
// desktop, each with the answers that say so. All others must succeed.
var refusals = [][2]string{
	{`\be\d+\b`, "SNAPSHOT_NOT_FOUND|SNAPSHOT_FOREIGN|ELEMENT_NOT_FOUND"},
	{`--app (Contacts|Chromium|Firefox|Writer|Installer)`, "APP_NOT_FOUND"},
	{`--window-id \d`, "WINDOW_NOT_FOUND"},
	{`"Open after"`, "ELEMENT_NOT_FOUND"},
	{`--bridge-socket ~/(far|remote)`, "BRIDGE_UNAVAILABLE"},
	{`^deskhand dialog`, "NO_ACTIVE_DIALOG"},
	{`^deskhand (dock|menubar|script|notify)`, "UNSUPPORTED|SNAPSHOT_NOT_FOUND"},
	{`^deskhand open report.ods`, "FILE_IO_ERROR"},
	{`^deskhand receipts show`, "has no receipt"},
	{`^deskhand verify .*report.txt`, "unsatisfied"},
}

func TestDocumentedExamplesRun(t *testing.T) {
	// These never end, would load a page from the network, or have tests of their own.
	notRun := regexp.MustCompile(`daemon run|--follow$|https://|^deskhand demo|--self-test`)
	me := testdesk.NewUser(t)
	me.Env = append(me.Env, "PATH="+filepath.Dir(me.Program)+":"+os.Getenv("PATH"), "DESKHAND_DESKTOP=manual", "GSETTINGS_BACKEND=memory")
	me.Run("sh", "-ec", `deskhand desktop start manual --size 1280x800
		echo some notes > notes.txt; echo '[{"command":"see"}]' > steps.json; echo 1 | tee a.pdf b.pdf rename.js
		deskhand app launch Mousepad; deskhand see --path chart.png; deskhand app quit Mousepad
		deskhand daemon stop # The next host's element IDs are none of the manual's.`).OK()

	// Each block finds Mousepad in front, seen, and an image on the clipboard.
	const stage = `deskhand resume; deskhand app switch Mousepad || { deskhand desktop stop manual; deskhand desktop start manual; }
		deskhand window focus --window-title notes.txt || deskhand app launch Mousepad --open notes.txt --foreground
		deskhand dialog dismiss --snapshot latest; deskhand see --app Mousepad --screenshot; deskhand clipboard set --file-path chart.png`
	ran := 0
	for _, block := range documentedExamples(t) {
		me.Run("sh", "-c", stage)
		if words := strings.Join(block, " "); strings.Contains(words, "desktop run work") && !strings.Contains(words, "desktop start") {
			me.Deskhand("desktop", "start", "work")
		}
		for _, line := range slices.DeleteFunc(block, notRun.MatchString) {
			got := me.Run("bash", "-c", line)
			ran++
			if got.Exit != 0 && !slices.ContainsFunc(refusals, func(refusal [2]string) bool {
				return regexp.MustCompile(refusal[0]).MatchString(line) && regexp.MustCompile(refusal[1]).MatchString(got.Text+got.Stderr)
			}) {
				t.Error(got)
			}
		}
	}
	if ran < 100 {
		t.Errorf("only %d examples were found", ran)
	}
}
