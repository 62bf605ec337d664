package atspi

import (
	"math"

	"github.com/godbus/dbus/v5"

	"github.com/deskhand/deskhand/desktop"
)

func (e element) requireEditable() error {
	switch {
	case e.toolkit == chromium:
		return e.lacks("takes text only from the keyboard")
	case !e.states.has(stateEditable) || e.role == roleTableCell:
		return e.lacks("takes no text through accessibility")
	}
	return nil
}

func (e element) setText(text string) error {
	if err := e.requireEditable(); err != nil {
		return err
	}
	return e.send(e.object, editableAPI, "SetTextContents", text)
}

func (e element) insertText(text string) error {
	if err := e.requireEditable(); err != nil {
		return err
	}
	span := e.selection()()
	// The length is in bytes for GTK and in UTF-16 units for Qt. A wrong one
	// loses text without a word.
	length := len(text)
	if e.toolkit == qt {
		length = e.units(text)
	}
	if span.End > span.Start {
		if err := e.send(e.object, editableAPI, "DeleteText", int32(span.Start), int32(span.End)); err != nil {
			return err
		}
	}
	if err := e.send(e.object, editableAPI, "InsertText", int32(span.Start), text, int32(length)); err != nil {
		if span.End > span.Start {
			return desktop.AsError(err).AfterSending()
		}
		return err
	}
	// An entry leaves its caret in front of what was inserted.
	e.call(e.object, textAPI, "SetCaretOffset", int32(span.Start+e.units(text))).wait()
	return nil
}

func (e element) selectText(span desktop.TextRange) error {
	if e.toolkit.countsUTF16() {
		text := []rune(e.textOf(e.object, e.property(e.object, textAPI, "CharacterCount").count(), 0))
		span.Start, span.End = e.units(string(text[:min(span.Start, len(text))])), e.units(string(text[:min(span.End, len(text))]))
	}
	if span.Start == span.End {
		return e.send(e.object, textAPI, "SetCaretOffset", int32(span.Start))
	}
	if e.call(e.object, textAPI, "GetNSelections").count() > 0 {
		return e.send(e.object, textAPI, "SetSelection", int32(0), int32(span.Start), int32(span.End))
	}
	return e.send(e.object, textAPI, "AddSelection", int32(span.Start), int32(span.End))
}

// numberHolder is the object whose Value stands for e.
func (e element) numberHolder() object { return e.rangeOf(e.object, e.role) }

// isDrawnScrollBar recognises LibreOffice's own scroll bars, which unlike GTK's have actions.
func (e element) isDrawnScrollBar() bool {
	return e.toolkit == libreOffice && e.role == roleScrollBar && len(e.actionNames(e.object)) > 0
}

func (e element) setNumber(number float64) error {
	if e.isDrawnScrollBar() {
		return e.lacks("moves its thumb without scrolling")
	}
	if e.toolkit == chromium && e.role.info().portable == desktop.RoleSpinButton && !e.states.has(stateEditable) {
		// The parts of a date or a time accept a number, and ignore it.
		return e.lacks("takes a number only by keys")
	}
	holder := e.numberHolder()
	if !e.property(holder, valueAPI, "CurrentValue").ok() {
		return e.lacks("holds no number")
	}
	return e.send(holder, properties, "Set", valueAPI, "CurrentValue", dbus.MakeVariant(number))
}

// step moves a number by its own increment, or by a hundredth of its range.
func (e element) step(direction float64) error {
	if e.isDrawnScrollBar() {
		return e.do(map[bool]string{true: "incrementLine", false: "decrementLine"}[direction > 0])
	}
	span := e.askRange(e.numberHolder(), true, true)()
	if span == nil {
		return e.lacks("holds no number")
	}
	size := span.Step
	if size <= 0 {
		size = (span.Max - span.Min) / 100
	}
	return e.setNumber(min(max(span.Current+direction*size, span.Min), span.Max))
}

// askRange asks for a number and its limits, one by one: Properties.GetAll
// aborts an application whose getter for any of them fails, as Chromium's does.
func (s *session) askRange(o object, withLimits, withStep bool) func() *desktop.Range {
	current := s.property(o, valueAPI, "CurrentValue")
	var least, most, step *reply
	if withLimits {
		least, most = s.property(o, valueAPI, "MinimumValue"), s.property(o, valueAPI, "MaximumValue")
	}
	if withStep {
		step = s.property(o, valueAPI, "MinimumIncrement")
	}
	return func() *desktop.Range {
		if !current.ok() {
			return nil
		}
		return &desktop.Range{Current: finite(current), Min: finite(least), Max: finite(most), Step: finite(step)}
	}
}

func finite(r *reply) float64 {
	if number := as[float64](r); !math.IsNaN(number) && !math.IsInf(number, 0) {
		return number
	}
	return 0
}

// rangeOf is the object that holds an element's number. A GTK 4 scroll bar
// keeps it in its only child.
func (s *session) rangeOf(o object, role nativeRole) object {
	if s.toolkit == gtk4 && role == roleScrollBar {
		if inner := s.childrenOf(o).objects(); len(inner) > 0 {
			return inner[0]
		}
	}
	return o
}
