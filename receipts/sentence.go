package receipts

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// Sentence says what the entry records, for a person:
//
//	clicked button "Save" in Mousepad: confirmed
func (e Entry) Sentence() string {
	words := []string{e.verb()}
	if len(e.Keys) > 0 {
		words = append(words, desktop.Plain(strings.Join(e.Keys, " ")))
	}
	switch {
	case e.Characters == 1:
		words = append(words, "1 character")
	case e.Characters > 1:
		words = append(words, fmt.Sprintf("%d characters", e.Characters))
	}
	control := desktop.Plain(string(e.Role))
	if len(e.MenuPath) > 0 {
		control = desktop.Quote(strings.Join(e.MenuPath, " > "))
	} else if e.Label != "" {
		control = strings.TrimSpace(control + " " + desktop.Quote(e.Label))
	}
	if control != "" {
		if len(words) > 1 {
			words = append(words, "on")
		}
		words = append(words, control)
	}
	if e.App != "" {
		words = append(words, "in", appName(e.App))
	}
	if e.Foreground {
		words = append(words, "(foreground)")
	}
	if e.Confirmed {
		words = append(words, "(with --confirm)")
	}
	return strings.Join(words, " ") + ": " + e.verdict()
}

// appName quotes a name that could pass for the end of the sentence.
func appName(name string) string {
	if strings.ContainsAny(name, ":(") {
		return desktop.Quote(name)
	}
	return desktop.Plain(name)
}

// verb is in the past tense only for what is known to have been sent.
func (e Entry) verb() string {
	if e.State != "" && e.State != Refused && e.State != Indeterminate {
		switch e.Command {
		case "click", "press", "scroll":
			return e.Command + "ed"
		case "type", "paste", "move":
			return e.Command + "d"
		case "drag":
			return "dragged"
		case "menu click":
			return "chose"
		}
	}
	return desktop.Plain(e.Command)
}

func (e Entry) verdict() string {
	var verdict string
	switch e.State {
	case ConfirmedChange:
		verdict = "confirmed"
	case ConfirmedNoChange:
		verdict = "already so"
	case DispatchedUnverified:
		verdict = "sent, not verified"
	case Partial:
		verdict = "partly done"
	case SuspectedNoop:
		verdict = "no effect seen"
	case Refused:
		verdict = "refused"
	case Indeterminate:
	}
	switch {
	case e.Action:
		verdict = cmp.Or(verdict, "outcome unknown")
	case e.Code == "":
		verdict = "done"
	default:
		verdict = "failed"
	}
	if e.Code != "" {
		verdict += " (" + desktop.Plain(string(e.Code)) + ")"
	}
	return verdict
}
