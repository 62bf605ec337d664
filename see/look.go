package see

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// MaxElements is the most nodes that one read of a window takes in.
const MaxElements = 200_000

// Look is a live reading of a window, with the trees that it was made from.
type Look struct {
	*snapshot.View
	// Desktop is every window, front to back.
	Desktop []desktop.Window
	// Trees has an entry for each of the view's windows that has a tree.
	Trees map[desktop.WindowID]*desktop.Tree
	// NoTree is why the window itself has no tree, or nil.
	NoTree error
	// Lag is how long the app may hold back news of a change.
	Lag time.Duration
	// Reused says that the window was shown not to have changed, and not read.
	Reused bool

	derived *derived
}

// derived is what has been worked out from a look, and is shared with those that reuse it.
type derived struct {
	// selection is the focus's selected text.
	selection atomic.Pointer[string]
	fitting   atomic.Pointer[fitting]
}

// Lineage yields the native node of an element and then each of its ancestors,
// wrappers included.
func (l *Look) Lineage(h desktop.Handle) iter.Seq[*desktop.Node] {
	var path []*desktop.Node
	for _, tree := range l.Trees {
		if path = pathTo(tree.Root, h); path != nil {
			break
		}
	}
	return slices.Values(path)
}

func pathTo(n *desktop.Node, h desktop.Handle) []*desktop.Node {
	if n.Handle == h {
		return []*desktop.Node{n}
	}
	for _, child := range n.Children {
		if path := pathTo(child, h); path != nil {
			return append(path, n)
		}
	}
	return nil
}

// LookOptions shape a look.
type LookOptions struct {
	// Fresh reads the window even if it can be shown not to have changed.
	Fresh bool
	// Settling keeps the last read unless the app has reported a change. The
	// repaint that follows an effect is no reason to read it again.
	Settling bool
	WebFocus bool
}

// Look reads a window that was seen before, with its menus and dialogs. It is
// [desktop.WindowNotFound] if that very window is gone.
func (o *Observer) Look(ctx context.Context, w desktop.Window, opts LookOptions) (*Look, error) {
	marker := o.markAhead(ctx, Target{WindowID: w.ID})
	windows, err := o.platform.Inventory.Windows(ctx)
	if err != nil {
		return nil, err
	}
	if w.ID == 0 {
		return o.lookAtApp(w.App, windows)
	}
	now, ok := w.Among(windows)
	if !ok {
		o.memory.forget(w.ID)
		return nil, desktop.Errorf(desktop.WindowNotFound, "window %d of %s has closed", w.ID, desktop.AppName(w.App.Name)).
			WithHint("run `deskhand window list`")
	}
	return o.lookAt(ctx, now, windows, opts, marker)
}

// lookAtApp stands in for a look where there is no window, only an app's menus.
func (o *Observer) lookAtApp(app desktop.App, windows []desktop.Window) (*Look, error) {
	if err := o.admit(app); err != nil {
		return nil, err
	}
	members := append([]desktop.Window{{App: app}}, filter(windows, func(w desktop.Window) bool { return w.App.Process == app.Process && Listable(w) })...)
	view := &snapshot.View{Windows: members, Gap: "this app has no window; its menus can be used"}
	view.Hash = hashView(view)
	return &Look{View: view, Desktop: windows}, nil
}

func (o *Observer) lookAt(ctx context.Context, w desktop.Window, windows []desktop.Window, opts LookOptions, marksOf marker) (*Look, error) {
	if err := o.admit(w.App); err != nil {
		return nil, err
	}
	members := o.family(w, windows)
	// The marks come first, so that a change during the read spoils them.
	marks := marksOf(members)
	if known := o.memory.recall(members, marks, opts.Settling); known != nil && !opts.Fresh && !opts.WebFocus {
		reused := *known
		reused.Desktop, reused.Reused = windows, true
		return &reused, nil
	}
	look, err := o.read(ctx, members, desktop.ReadOptions{WebFocus: opts.WebFocus})
	if err != nil {
		return nil, err
	}
	look.Desktop, look.derived = windows, &derived{}
	if err := o.identify(ctx, look.View); err != nil {
		return nil, err
	}
	o.memory.remember(look, marks)
	return look, nil
}

func (o *Observer) family(w desktop.Window, windows []desktop.Window) []desktop.Window {
	return family(w, windows, o.platform.ModalsBlockApp)
}

// read reads every member's tree into a view that has no IDs yet.
func (o *Observer) read(ctx context.Context, members []desktop.Window, opts desktop.ReadOptions) (*Look, error) {
	look := &Look{View: &snapshot.View{Windows: members}, Trees: map[desktop.WindowID]*desktop.Tree{}}
	opts.MaxNodes = MaxElements
	for i, w := range members {
		// A denied app's dialog still blocks its owner, but is not read.
		if o.admit(w.App) != nil {
			members[i].Title = ""
			continue
		}
		tree, err := o.platform.Reader.ReadTree(ctx, w, opts)
		switch {
		case err == nil:
			look.Trees[w.ID], look.Lag = tree, max(look.Lag, tree.Lag)
			if look.Partial == "" {
				look.Partial = tree.Partial
			}
			if look.Gap == "" {
				look.Gap = tree.Gap
			}
		case i == 0 && lacksTree(err):
			look.NoTree, look.Gap = err, err.Error()
		case i == 0, !lacksTree(err) && !desktop.HasCode(err, desktop.WindowNotFound):
			return nil, err
		}
	}
	look.Elements = arrange(members, look.Trees)
	return look, nil
}

// lacksTree reports whether err leaves pixels as a way to see the window.
func lacksTree(err error) bool {
	return desktop.HasCode(err, desktop.AccessibilityIncomplete) || desktop.HasCode(err, desktop.AccessibilityUnavailable) ||
		desktop.HasCode(err, desktop.PermissionAccessibility)
}

func (o *Observer) identify(ctx context.Context, view *snapshot.View) error {
	err := o.store.Identify(ctx, view)
	view.Hash = hashView(view)
	return err
}

// ReadField reads a text field of w anew. It is nil if that cannot be done quickly.
func (o *Observer) ReadField(ctx context.Context, w desktop.Window, h desktop.Handle) *desktop.Node {
	if o.platform.Fields == nil || o.admit(w.App) != nil {
		return nil
	}
	if field, err := o.platform.Fields.ReadField(ctx, w, h); err == nil {
		return field
	}
	return nil
}

// ReadPart reads one element of w with all that is under it, in view or not.
// The elements have no IDs.
func (o *Observer) ReadPart(ctx context.Context, w desktop.Window, h desktop.Handle) (*Look, error) {
	if err := o.admit(w.App); err != nil {
		return nil, err
	}
	tree, err := o.platform.Reader.ReadTree(ctx, w, desktop.ReadOptions{Root: h, Offscreen: true, MaxNodes: MaxElements})
	if err != nil {
		return nil, err
	}
	trees := map[desktop.WindowID]*desktop.Tree{w.ID: tree}
	members := []desktop.Window{w}
	return &Look{View: &snapshot.View{Windows: members, Elements: arrange(members, trees), Gap: tree.Gap}, Trees: trees}, nil
}
