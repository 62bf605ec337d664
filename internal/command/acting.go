package command

import (
	"context"

	"github.com/deskhand/deskhand/act"
)

// gated is a pointer to the arguments of an action that needs a snapshot.
type gated[A any] interface {
	*A
	Shared() *act.Options
}

// defineAction declares a command that passes the snapshot gate.
func defineAction[A any, P gated[A]](spec Spec, perform func(*act.Actor, context.Context, string, A) (*act.Result, error), prepare ...func(*Caller, *A) error) *Command {
	spec.Kind, spec.NeedsSnapshot, spec.Destructive = Acts, true, true
	return Define(spec, func(ctx context.Context, call *Call, args A) (*act.Result, error) {
		if call.Foreground {
			P(&args).Shared().Foreground = true
		}
		return perform(call.Actor, ctx, call.Session, args)
	}, prepare...)
}

func clickCommand() *Command {
	return defineAction(Spec{
		Name:    "click",
		Summary: "Click an element or a coordinate",
		Example: "deskhand click e12\ndeskhand click Delete --within Alice --app Contacts\ndeskhand click --at 120,45 --snapshot latest --right --foreground",
	}, (*act.Actor).Click)
}

func typeCommand() *Command {
	return defineAction(Spec{
		Name:    "type",
		Summary: "Enter text at a field's caret and read it back",
		Details: "The text has no escapes. A line break or tab in it is a character in a text area and a key elsewhere.",
		Example: "deskhand type \"héllo 世界\" --on e12\ndeskhand type example.org --on e5 --clear --submit --foreground",
	}, (*act.Actor).Type)
}

func pressCommand() *Command {
	return defineAction(Spec{
		Name:    "press",
		Summary: "Press key chords; mod is Command on macOS and Control on Linux",
		Details: "As on a Mac, delete erases backwards and forwarddelete forwards.",
		Example: "deskhand press mod+s --app Mousepad --foreground\ndeskhand press down --count 3 --on e14 --foreground",
	}, (*act.Actor).Press)
}

func setValueCommand() *Command {
	return defineAction(Spec{
		Name:    "set-value",
		Summary: "Set a field, cell, checkbox, slider or combo box and read it back",
		Example: "deskhand set-value report --on e12\ndeskhand set-value true --on \"Open after\" --snapshot latest",
	}, (*act.Actor).SetValue)
}

func scrollCommand() *Command {
	return defineAction(Spec{
		Name:    "scroll",
		Summary: "Scroll the content at an element or a coordinate",
		Example: "deskhand scroll --direction down --amount 5 --on e14",
	}, (*act.Actor).Scroll)
}

func dragCommand() *Command {
	return defineAction(Spec{
		Name:    "drag",
		Summary: "Drag from one element or coordinate to another",
		Example: "deskhand drag --from e15 --to e22 --foreground",
	}, (*act.Actor).Drag)
}

func moveCommand() *Command {
	return defineAction(Spec{
		Name:       "move",
		Summary:    "Put the real pointer on an element or a coordinate",
		Example:    "deskhand move e12 --foreground",
		Foreground: true,
	}, (*act.Actor).Move)
}

func menuClickCommand() *Command {
	return defineAction(Spec{
		Name:    "menu click",
		Summary: "Choose a menu item by its path",
		Details: "A path of one name is searched for in every menu.",
		Example: "deskhand menu click \"File > Save As\" --app Mousepad",
	}, (*act.Actor).MenuClick)
}

func actionCommand() *Command {
	return defineAction(Spec{
		Name:    "action",
		Summary: "Perform an accessibility action on an element",
		Example: "deskhand action increment --on e9",
	}, (*act.Actor).Named)
}

func selectTextCommand() *Command {
	return defineAction(Spec{
		Name:    "select-text",
		Summary: "Select text in a field, or put the caret beside it",
		Example: "deskhand select-text draft --on e12\ndeskhand select-text cat --prefix \"black \" --selection-type cursor_after --on e12",
	}, (*act.Actor).SelectText)
}
