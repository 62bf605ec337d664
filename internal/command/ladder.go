package command

import (
	"context"
	_ "embed" // For the skill.
	"strings"
	"time"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/see"
)

// wholeRead allows for a page of tens of thousands of elements.
const wholeRead = 2 * time.Minute

func stateCommand() *Command {
	return Define(Spec{
		Name:    "state",
		Summary: "Sum up the front window: app, focus, selection, visible text and a snapshot",
		Example: "deskhand state\ndeskhand state --app Mousepad --json",
	}, observing((*see.Observer).State))
}

func textCommand() *Command {
	return Define(Spec{
		Name:     "text",
		Summary:  "Read all the text of a window or element, off-screen parts too",
		Details:  "Each line of screen text starts with \"> \". A table's row is one line.",
		Example:  "deskhand text --app Mousepad\ndeskhand text --on e12 --offset 15000",
		Deadline: wholeRead,
	}, observing((*see.Observer).Text))
}

func findCommand() *Command {
	return Define(Spec{
		Name:     "find",
		Summary:  "Search a whole window, off-screen parts too, for elements to act on",
		Details:  "It matches names and values. The text of a row or card also finds the controls in it.",
		Example:  "deskhand find \"Invoice 4711\" --app Chromium\ndeskhand find Alice --role button",
		Deadline: wholeRead,
	}, observing((*see.Observer).Find))
}

func verifyCommand() *Command {
	return Define(Spec{
		Name:        "verify",
		Summary:     "Wait until conditions hold in a window",
		Details:     "It exits with 0 if all hold, 1 if one does not, and 2 if that cannot be known. A label must be a whole name.",
		Example:     "deskhand verify --app Mousepad --title report.txt\ndeskhand verify --on e12 --value-equals 42\ndeskhand verify --app Chromium --text Loading --gone --timeout 30s",
		FailureExit: 2,
		Deadline:    wholeRead,
	}, observing((*see.Observer).Verify), func(caller *Caller, req *see.VerifyRequest) error { return caller.Output(&req.Screenshot) })
}

func selectTextCommand() *Command {
	return defineAction(Spec{
		Name:    "select-text",
		Summary: "Select text in a field, or put the caret beside it",
		Example: "deskhand select-text draft --on e12\ndeskhand select-text cat --prefix \"black \" --selection-type cursor_after --on e12",
	}, (*act.Actor).SelectText)
}

//go:embed SKILL.md
var skill string

type skillText struct {
	Skill string `json:"skill"`
}

func (s skillText) Text() string { return strings.TrimSuffix(s.Skill, "\n") }

func learnCommand() *Command {
	return Define(Spec{
		Name:    "learn",
		Summary: "Print the guide for an agent, as a skill file",
		Example: "deskhand learn > SKILL.md",
		Kind:    Manages,
		Place:   InCaller,
	}, func(context.Context, *Call, struct{}) (skillText, error) { return skillText{skill}, nil })
}
