package atspi

import (
	"cmp"
	"context"

	"github.com/deskhand/deskhand/desktop"
)

func (s *session) allText(o object) *reply { return s.call(o, textAPI, "GetText", int32(0), int32(-1)) }

// ReadField implements desktop.Fields, in one round trip.
func (c *Client) ReadField(ctx context.Context, _ desktop.Window, h desktop.Handle) (node *desktop.Node, err error) {
	err = c.withOwner(ctx, h, func(e element) error {
		// The others take no -1 for the end of a text, or no text at all.
		if e.role = roleText; e.toolkit != gtk3 && e.toolkit != qt {
			return e.lacks("cannot be read in one go")
		}
		state, name, text := e.state(e.object), e.nameOf(e.object), e.allText(e.object)
		var relations, caption *reply
		label, nameless := e.labels.get(e.object)
		if nameless {
			relations = e.relationsOf(e.object)
		}
		if label != "" {
			caption = e.nameOf(label)
		}

		k, it := &walk{session: e.session}, &item{object: e.object, native: e.role, state: state.states()}
		if !it.state.has(stateShowing) || it.state.has(stateDefunct) || !text.ok() || relations.label() != label {
			return cmp.Or[error](e.err(), e.lacks("is not as it was"))
		}
		k.classify(it)
		node = it.node
		node.Name, node.Value = cmp.Or(k.cleanName(it, name.text()), k.cleanName(it, caption.text())), text.text()
		return e.err()
	})
	return node, err
}

// SetField implements desktop.Fields.
func (c *Client) SetField(ctx context.Context, _ desktop.Window, field *desktop.Node, text string) (value string, err error) {
	err = c.withOwner(ctx, field.Handle, func(e element) error {
		if e.role = roleText; field.State.Has(desktop.Editable) {
			e.states = stateEditable
		}
		if err := e.setText(text); err != nil {
			return err
		}
		value = e.allText(e.object).text()
		return nil
	})
	return value, err
}
