package checkup

import (
	"fmt"
	"os"
	"os/user"
	"regexp"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

type status string

const (
	works status = "ok"
	// limited is something that most work does not need.
	limited  status = "limited"
	broken   status = "failed"
	notTried status = "not tried"
)

// finding is one line of the report.
type finding struct {
	Name   string       `json:"name"`
	Status status       `json:"status"`
	Code   desktop.Code `json:"code,omitempty"`
	Detail string       `json:"detail,omitempty"`
	Remedy string       `json:"remedy,omitempty"`
}

// judge is a check that worked, unless err says why it has the status otherwise.
func judge(name, detail string, err error, otherwise status) finding {
	if err == nil {
		return finding{Name: name, Status: works, Detail: detail}
	}
	failure := desktop.AsError(err)
	return finding{name, otherwise, failure.Code, failure.Message, failure.Hint}
}

type report struct {
	Version  string    `json:"version"`
	Platform string    `json:"platform"`
	Checks   []finding `json:"checks"`
	SelfTest []finding `json:"self_test,omitempty"`
}

func (r report) count(s status) (n int) {
	for _, f := range slices.Concat(r.Checks, r.SelfTest) {
		if f.Status == s {
			n++
		}
	}
	return n
}

// ExitCode is 1 if a check failed.
func (r report) ExitCode() int { return min(r.count(broken), 1) }

// Text is one line to a check, and under it the remedy.
func (r report) Text() string {
	lines := slices.Concat([]string{r.Version + " on " + r.Platform, ""}, table(r.Checks))
	if r.SelfTest != nil {
		lines = slices.Concat(lines, []string{"", "Self-test"}, table(r.SelfTest))
	}
	var totals []string
	for _, s := range []status{works, limited, broken, notTried} {
		if n := r.count(s); n > 0 {
			totals = append(totals, fmt.Sprint(n, " ", s))
		}
	}
	return strings.Join(append(lines, "", strings.Join(totals, ", ")), "\n")
}

func table(findings []finding) (lines []string) {
	const row = "%-9s  %-19s  %s"
	for _, f := range findings {
		detail := strings.TrimPrefix(string(f.Code)+": "+f.Detail, ": ")
		lines = append(lines, strings.TrimSpace(fmt.Sprintf(row, f.Status, f.Name, detail)))
		if f.Remedy != "" {
			lines = append(lines, fmt.Sprintf(row, "", "", "to mend: "+f.Remedy))
		}
	}
	return lines
}

// anonymize makes the report fit to publish. Text from the screen is always in
// quotes, so every quotation goes, and so does whatever names the user.
func (r report) anonymize() {
	quotation := regexp.MustCompile(`"(\\.|[^"\\])*"`)
	home, _ := os.UserHomeDir()
	clean := func(text string) string {
		text = quotation.ReplaceAllString(text, `"…"`)
		if len(home) > 1 {
			text = strings.ReplaceAll(text, home, "~")
		}
		if me, err := user.Current(); err == nil {
			text = regexp.MustCompile(`([/-])`+regexp.QuoteMeta(me.Username)+`\b`).ReplaceAllString(text, "${1}USER")
		}
		return text
	}
	for _, findings := range [][]finding{r.Checks, r.SelfTest} {
		for i, f := range findings {
			findings[i].Detail, findings[i].Remedy = clean(f.Detail), clean(f.Remedy)
		}
	}
}
